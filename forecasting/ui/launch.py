from streamlit.web.cli import main as streamlit

from forecasting.core.home import APP_FOLDER
from forecasting.ui import startup


def launch(flags: list[str]) -> None:
    startup.beside_the_server()
    streamlit(["run", str(APP_FOLDER / "app.py"), *flags], prog_name="streamlit")
