// The page's link to its session: it keeps what is typed into grids until the server has taken it, and holds back
// all other input while the session is out of reach. browser.py is the other end.

const STORED = "floorcast-entries";
const CONTROLS = '.stElementContainer:not([class*="st-key-grid-"])';
const WORDS = {
  away: "The connection is lost. What you type into a table is kept, and saved when it is back.",
  waiting: "Reconnected. The page is catching up…",
  unheard: "The connection was lost just as you made your last change. Check that it is shown.",
};

// A browser that refuses cookies throws here, and then only a reload loses the entries.
function stored(entries) {
  try {
    if (entries) sessionStorage.setItem(STORED, JSON.stringify(entries));
    return JSON.parse(sessionStorage.getItem(STORED)) ?? [];
  } catch {
    return [];
  }
}

class Link {
  entries = stored();
  session = null; // the one that has drawn the whole page, and so knows its controls and grids
  asked = 0; // the stamp of the last request for a redraw
  phase = "live"; // then "away" while disconnected, and "waiting" until the page has been redrawn
  cursor = null; // the grid's input that had the focus then, which Streamlit's dialog may take
  pressed = false; // whether a control was used since the last run
  unheard = false; // whether that was so when the connection went

  constructor() {
    this.app = document.querySelector(".stApp");
    this.banner = Object.assign(document.createElement("div"), { className: "connection", role: "alert" });
    this.app.append(this.banner);
    new MutationObserver(() => this.follow()).observe(this.app, {
      attributeFilter: ["data-test-connection-state", "data-test-script-state"],
    });
    addEventListener("click", ({ target }) => this.press(target.closest?.("button, label")), true);
    addEventListener("change", ({ target }) => this.press(target), true);
    // Coming back to a tab shows what other tabs did, and finds out a connection that died in the laptop's sleep.
    document.addEventListener("visibilitychange", () => document.hidden || this.send());
    addEventListener("beforeunload", (event) => this.phase !== "live" && this.entries.length && event.preventDefault());
  }

  press(control) {
    if (this.phase !== "live") return;
    this.pressed ||= Boolean(control?.closest?.(CONTROLS));
    this.unheard = false;
    this.show();
  }

  hear(data, setStateValue) {
    Object.assign(this, { data, setStateValue });
    this.entries = this.entries.filter(({ number }) => number > data.taken);
    stored(this.entries);
    this.follow();
  }

  // Returns the entry's number, which rises across reloads too.
  enter(entry) {
    const number = Math.max(Date.now(), this.data.taken + 1, ...this.entries.map(({ number }) => number + 1));
    this.entries.push({ ...entry, number, session: this.data.session });
    stored(this.entries);
    this.send();
    return number;
  }

  send() {
    if (this.phase === "away") return;
    this.setStateValue("typing", { session: this.session, entries: this.entries, asked: this.asked, at: Date.now() });
  }

  follow() {
    const { testConnectionState: connection, testScriptState: script } = this.app.dataset;
    const isNewSession = this.data.session !== this.session;
    if (connection !== "CONNECTED") {
      if (this.phase === "live") this.cursor = document.activeElement.shadowRoot?.activeElement;
      Object.assign(this, { phase: "away", unheard: this.unheard || this.pressed });
    } else if (this.phase === "away") {
      Object.assign(this, { phase: "waiting", asked: Date.now() });
      this.send();
    } else if (isNewSession && !this.session && !this.entries.length) {
      this.session = this.data.session; // a first visit, with nothing to wait for
    } else if (script === "notRunning" && (isNewSession || this.data.asked === this.asked)) {
      if (this.phase === "waiting" && document.activeElement === document.body) this.cursor?.focus();
      Object.assign(this, { phase: "live", session: this.data.session });
      if (isNewSession && this.entries.length) this.send();
    }
    if (this.phase === "live") this.pressed = script === "rerunRequested";
    this.show();
  }

  show() {
    const isHeld = this.phase !== "live";
    if (isHeld || this.banner.textContent) for (const control of document.querySelectorAll(CONTROLS)) control.inert = isHeld;
    this.banner.textContent = WORDS[this.phase] ?? (this.unheard ? WORDS.unheard : "");
  }
}

export default function ({ data, setStateValue }) {
  const narrow = matchMedia("(max-width: 640px)"); // where Streamlit stacks its columns
  const report = () => narrow.matches !== data.narrow && setStateValue("narrow", narrow.matches);
  window.floorcastMoveGamma = (gamma) => setStateValue("gamma", { value: gamma, at: Date.now() });
  window.floorcastNarrow = Object.assign(window.floorcastNarrow ?? narrow, { onchange: report });
  report();
  (window.floorcastLink ??= new Link()).hear(data, setStateValue);
}
