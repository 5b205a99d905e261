"""The server: its start, its cookies and its warming up."""
