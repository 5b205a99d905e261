// Defines atRest(): whether the tab has drawn all that it was sent, and holds back no input.
(() => {
  // Controls report after a short timer, 200 ms at most. Longer timers are heartbeats and the like, and never end.
  const LONGEST_DEBOUNCE = 300;
  const UNFINISHED = "[data-test-script-state]:not([data-test-script-state=notRunning]), [data-testid=stSkeleton]";
  const { setTimeout: set, clearTimeout: clear } = window, debouncing = new Set();

  window.setTimeout = (work, delay = 0, ...rest) => {
    const timer = set(() => {
      debouncing.delete(timer);
      work(...rest);
    }, delay);
    if (delay <= LONGEST_DEBOUNCE) debouncing.add(timer);
    return timer;
  };
  window.clearTimeout = (timer) => {
    debouncing.delete(timer);
    clear(timer);
  };
  window.atRest = async () => {
    await new Promise((drawn) => requestAnimationFrame(drawn));
    // Background tasks run only after all others, React's rendering among them.
    return scheduler.postTask(() => !debouncing.size && !document.querySelector(UNFINISHED), { priority: "background" });
  };
})();
