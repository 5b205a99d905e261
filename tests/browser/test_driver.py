"""The other browser tests are only as sound as the driver's waits."""

import sys

import pytest

from tests.support.driver import Visitor, serve

# It is slow to take in each request, as on a loaded machine, and answers only in a second run.
SLOW_PAGE = """
import time
import streamlit as st
from streamlit.runtime.app_session import AppSession

@st.cache_resource
def slow_down():
    request = AppSession.request_rerun
    AppSession.request_rerun = lambda *arguments: (time.sleep(0.6), request(*arguments))

slow_down()
st.subheader("Slow")
now = st.checkbox("Tick"), st.slider("Size"), getattr(st.file_uploader("File"), "name", None)
if st.session_state.get("before") != now:
    st.session_state.before = now
    st.rerun()
time.sleep(0.2)
st.text(now)
"""


def test_each_step_waits_for_a_slow_answer(browser, tmp_path):
    (tmp_path / "slow.py").write_text(SLOW_PAGE)
    options = "--server.address=127.0.0.1", "--browser.gatherUsageStats=false", "--runner.magicEnabled=false"
    with serve(tmp_path, command=(sys.executable, "-m", "streamlit", "run", "slow.py", *options)) as (address, _):
        visitor = Visitor(browser, address)
        visitor.open()
        assert "(False, 0, None)" in visitor.text
        visitor.click("Tick")
        assert "(True, 0, None)" in visitor.text
        visitor.page.get_by_role("slider").press("ArrowRight")
        visitor.settle()
        assert "(True, 1, None)" in visitor.text
        visitor.upload("a.csv", b"a")
        assert "(True, 1, 'a.csv')" in visitor.text
        visitor.page.close()


def test_a_server_that_ends_is_reported(tmp_path):
    with pytest.raises(AssertionError, match="status 3"), serve(tmp_path, command=(sys.executable, "-c", "exit(3)")):
        pass
