"""Results for people: sentences, tables, charts and the files that hold them."""
