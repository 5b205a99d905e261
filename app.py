"""The dashboard's entry point: `streamlit run app.py`.

Streamlit imports this file once to find the web server's `app`, and then runs it as a script for each page drawn.
"""

import streamlit as st
from starlette.middleware import Middleware

if __name__ == "__main__":
    from forecasting.ui.shell import frame

    frame.run()
else:
    from forecasting.ui.serving import server

    app = st.App(__file__, middleware=[Middleware(server.with_cookies)], lifespan=server.inviting_the_owner)
