"""A second action, made before the answer to the first, carries every control's old value with it."""

from tests.support.app import checked, start


def test_a_second_quick_undo_does_not_redo_the_first():
    app = start()
    first = app.session_state.analysis
    app.number_input(key="data tuning.holdout").set_value(12).run()
    app.number_input(key="data tuning.holdout").set_value(6).run()
    as_last_seen = app.number_input(key="data tuning.holdout").set_value(6)
    app.button(key="undo").click()
    as_last_seen.run()
    assert app.session_state.analysis.tuning.holdout == 12
    checked(as_last_seen.run())  # with Undo still pressed
    assert app.session_state.analysis == first
