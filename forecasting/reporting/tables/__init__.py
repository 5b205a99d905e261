"""Results as tables, shared by the pages, the command line, the workbook and the report."""
