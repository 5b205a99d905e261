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

// Nor does it move a slider or a switch that has appeared in the button's place. Those act before a click is counted,
// so they are shielded until the pointer has moved.
window.shield ??= (event) => {
  const at = window.lastButtonClick;
  const isStill = at && Math.hypot(event.clientX - at.clientX, event.clientY - at.clientY) < 4;
  if (event.type === "click" && event.target.closest?.(".stButton button")) {
    window.lastButtonClick = event;
  } else if (!isStill) {
    window.lastButtonClick = null;
  } else if (event.type !== "pointermove" && event.target.closest?.(".stSlider, .stCheckbox")) {
    event.preventDefault();
    event.stopPropagation();
  }
};
for (const type of ["pointermove", "pointerdown", "mousedown", "click"]) window.addEventListener(type, window.shield, true);

// Back goes to the last page or view that a person chose. Streamlit adds an entry to the history whenever the server
// touches the address, clears the address of the page that is left, and adds no entry for a view.
if (!Object.hasOwn(history, "pushState")) {
  const { pushState, replaceState } = history;
  let left = null; // the address at the last input, until that has led somewhere
  const write = (url, isChoice) => {
    if (left && (isChoice || new URL(url, location).pathname !== location.pathname)) {
      replaceState.call(history, {}, "", left);
      pushState.call(history, {}, "", url);
      left = null;
    } else replaceState.call(history, {}, "", url);
  };
  history.pushState = (_state, _title, url) => write(url, false);
  history.replaceState = (_state, _title, url) => write(url, true);
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (left = location.href), true);
  addEventListener("popstate", () => (left = null), true);
}
