"""State, widgets and page sections. With app.py and pages/, the only code that imports Streamlit."""
