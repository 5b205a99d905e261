// The second click of a double click never reaches a button: by then the button may stand for the next thing to
// delete, or another may have moved under the pointer. Undo and redo are meant to be clicked in a run.
window.oneClick ??= (event) => {
  const button = event.target.closest?.(":is(.stButton, .stFormSubmitButton, .stDownloadButton) button");
  if (event.detail > 1 && button && !button.closest(".st-key-undoing")) {
    event.preventDefault();
    event.stopPropagation();
  }
};
window.addEventListener("click", window.oneClick, true);
