import subprocess
import sys
from importlib import import_module
from threading import Thread

from streamlit.web.cli import main as streamlit

from forecasting.core.home import APP_FOLDER


def launch(flags: list[str]) -> None:
    """Runs the dashboard. Our modules load, and the kernel compiles, while the server and the browser start."""
    Thread(
        target=subprocess.run, args=([sys.executable, "-P", "-m", "forecasting.arima.precompile"],), daemon=True
    ).start()
    Thread(target=import_module, args=("forecasting.ui.shell",), daemon=True).start()
    streamlit(["run", str(APP_FOLDER / "app.py"), *flags], prog_name="streamlit")
