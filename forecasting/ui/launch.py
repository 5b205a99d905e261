from importlib import import_module
from threading import Thread

from streamlit.web.cli import main as streamlit

from forecasting.home import APP_FOLDER


def launch(flags: list[str]) -> None:
    """Runs the dashboard. Our modules load while the server starts and the browser fetches the page."""
    Thread(target=import_module, args=("forecasting.ui.shell",), daemon=True).start()
    streamlit(["run", str(APP_FOLDER / "app.py"), *flags], prog_name="streamlit")
