"""The builders that every feature shares: charts, tables, sentences, reports and workbooks."""
