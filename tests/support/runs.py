"""Follows a tab's script runs on Streamlit's websocket."""

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


class Runs:
    """A request cuts short the run before it, so only the last is owed an answer: a run that starts later and ends."""

    def __init__(self, page):
        self.requested, self.answered = 0, True
        self._socket, self._fragment, self._started = None, "", False
        page.on("websocket", self._on_socket)

    def wait_for_request(self, after):
        if self.requested <= after:
            self._socket.wait_for_event("framesent", lambda _: self.requested > after)

    def wait_for_answer(self):
        if not self.answered:
            self._socket.wait_for_event("framereceived", lambda _: self.answered)

    def _on_socket(self, socket):
        self._socket = socket
        socket.on("framesent", self._on_sent)
        socket.on("framereceived", self._on_received)

    def _on_sent(self, frame):
        message = BackMsg.FromString(frame)
        if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
            self.requested += 1
            self.answered, self._started, self._fragment = False, False, message.rerun_script.fragment_id

    def _on_received(self, frame):
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session"):
            fragments = message.metadata.run.fragment_ids
            self._started |= not fragments or self._fragment in fragments
        elif message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
            self.answered = self._started
