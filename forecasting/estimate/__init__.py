"""The revenue estimate: its table, the tax rates, its revisions and its track record."""
