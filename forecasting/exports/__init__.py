"""The reports and workbooks, put together from each feature's parts."""
