// The gamma control and the plots that follow it. It only draws frames that Python has computed.

const BLUE = "#2F80D0", ORANGE = "#E69F00", GREY = "#9AA3AF";
const MARGIN = { left: 58, right: 10, top: 26, bottom: 40 };
const TITLE_ROOM = 28, LETTER = 6.8, THUMB = 16;  // pixels: for an upright title, a tick label's letter, the handle
const KEY_PAUSE = 150;  // milliseconds, so that a held arrow key asks the server once
const LEAST_RISE = 0.3;  // of the lowest error: the curve's scale is never finer, so that a flat curve looks flat

function add(parent, tag, attributes, text) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  if (text !== undefined) node.textContent = text;
  return parent.appendChild(node);
}

// Draws a panel's axes. Returns the functions that turn 0..1000 into pixels.
function axes(svg, title, xTitle, yTitle, xTicks, yTicks) {
  const { width, height } = svg.size, bottom = height - MARGIN.bottom;
  const left = Math.max(MARGIN.left, ...yTicks.map(([, text]) => TITLE_ROOM + LETTER * `${text}`.length));
  const x = (at) => left + (at / 1000) * (width - left - MARGIN.right);
  const y = (at) => bottom - (at / 1000) * (bottom - MARGIN.top);
  svg.setAttribute("aria-label", `${title}: ${yTitle} against ${xTitle}`);
  add(svg, "text", { x: width < 330 ? 0 : x(0), y: 15, class: "title" }, title);
  for (const [at, text] of yTicks) {
    add(svg, "line", { x1: x(0), x2: x(1000), y1: y(at), y2: y(at), stroke: GREY, opacity: 0.25 });
    add(svg, "text", { x: x(0) - 5, y: y(at) + 4, "text-anchor": "end" }, text);
  }
  for (const [at, text] of xTicks) add(svg, "text", { x: x(at), y: bottom + 15, "text-anchor": "middle" }, text);
  add(svg, "text", { x: x(500), y: height - 6, "text-anchor": "middle" }, xTitle);
  add(svg, "text", { transform: `translate(10 ${y(500)}) rotate(-90)`, "text-anchor": "middle" }, yTitle);
  return { x, y };
}

function drawCorrelations(svg, { title, xTitle, season, bars, band }, theory) {
  const across = (lag) => (1000 * lag) / (bars.length + 1), up = (value) => 500 + 500 * value;
  const every = season > 1 && 2 * season <= bars.length ? season : Math.ceil(bars.length / 8);
  const lags = bars.map((_, at) => at + 1).filter((lag) => lag % every === 0);
  const yTicks = [-1, -0.5, 0, 0.5, 1].map((value) => [up(value), value]);
  const { x, y } = axes(svg, title, xTitle, "Correlation", lags.map((lag) => [across(lag), lag]), yTicks);
  const edge = (sign) => band.map((limit, at) => `${x(across(at + 1))},${y(up(sign * Math.min(limit, 1)))}`);
  add(svg, "polygon", { points: [...edge(1), ...edge(-1).reverse()].join(" "), fill: GREY, opacity: 0.25 });
  const width = Math.min(14, 0.6 * (x(across(1)) - x(0)));
  bars.forEach((value, at) => {
    if (value === null) return;
    const [top, base] = [y(up(Math.max(value, 0))), y(up(Math.min(value, 0)))];
    const fill = season > 1 && (at + 1) % season === 0 ? ORANGE : BLUE;
    const bar = add(svg, "rect", { x: x(across(at + 1)) - width / 2, y: top, width, height: base - top, fill });
    add(bar, "title", {}, `Lag ${at + 1}: ${value}`);
  });
  theory?.[title]?.forEach((value, at) => {
    if (value === null) return;
    const dot = add(svg, "circle", { cx: x(across(at + 1)), cy: y(up(value)), r: Math.min(3.2, width / 2 + 1), class: "theory" });
    add(dot, "title", {}, `The model's, lag ${at + 1}: ${value}`);
  });
  if (theory?.[title]) add(svg, "text", { x: x(1000), y: 15, "text-anchor": "end" }, "○ the model's own");
}

function drawSpread(svg, spread) {
  const { x, y } = axes(svg, spread.title, "Mean of a cycle", "Range", spread.xTicks, spread.yTicks);
  spread.x.forEach((at, n) => add(svg, "circle", { cx: x(at), cy: y(spread.y[n]), r: 4, fill: BLUE }));
  const points = spread.line[0].map((at, n) => `${x(at)},${y(spread.line[1][n])}`).join(" ");
  add(svg, "polyline", { points, stroke: ORANGE, "stroke-width": 2, "stroke-dasharray": "6 4" });
}

function drawSeries(svg, series) {
  const { x, y } = axes(svg, series.title, "Shaded where not observed", "Box-Cox units", series.xTicks, series.yTicks);
  const step = 1000 / Math.max(series.y.length - 1, 1);
  let line = "", gaps = "";
  series.y.forEach((at, n) => {
    if (at < 0) gaps += `M${x((n - 0.5) * step)},${y(0)}H${x((n + 0.5) * step)}V${y(1000)}H${x((n - 0.5) * step)}Z`;
    else line += `${n && series.y[n - 1] >= 0 ? "L" : "M"}${x(n * step)},${y(at)}`;
  });
  add(svg, "path", { d: gaps, fill: GREY, opacity: 0.18 });
  add(svg, "path", { d: line, fill: "none", stroke: "#74849C", "stroke-width": 1.5 });
}

const DRAW = { correlations: drawCorrelations, spread: drawSpread, series: drawSeries };

// Each γ lies straight under the handle's stop for it.
function drawCurve(svg, curve, data, handle) {
  svg.replaceChildren();
  const width = svg.clientWidth, height = svg.clientHeight, base = height - 16;
  const x = (gamma) => THUMB / 2 + (data.gammas.findLastIndex((stop) => stop <= gamma) / (data.gammas.length - 1)) * (width - THUMB);
  for (const gamma of [-0.5, 0, 0.5, 1, 1.5]) add(svg, "text", { x: x(gamma), y: height - 2, "text-anchor": "middle" }, gamma);
  add(svg, "line", { x1: 0, x2: width, y1: base + 2, y2: base + 2, stroke: GREY, opacity: 0.4 });
  add(svg, "line", { x1: x(handle), x2: x(handle), y1: 0, y2: base + 2, stroke: BLUE, opacity: 0.35 });
  svg.setAttribute("aria-label", `Backtest error by gamma: ${curve?.map(([gamma, , text]) => `${text} at ${gamma}`).join(", ") ?? "not ready"}`);
  if (!curve?.length) return add(svg, "text", { x: width / 2, y: base / 2 + 4, "text-anchor": "middle" }, curve ? "No backtest at these settings" : "Testing…");
  const errors = curve.map(([, error]) => error), low = Math.min(...errors);
  const rise = Math.max(Math.max(...errors) - low, LEAST_RISE * low) || 1;
  const y = (error) => base - 6 - ((error - low) / rise) * (base - 24);
  add(svg, "polyline", { points: curve.map(([gamma, error]) => `${x(gamma)},${y(error)}`).join(" "), fill: "none", stroke: BLUE, "stroke-width": 2 });
  const labelled = [];
  const first = (gamma) => (gamma === data.gamma ? 0 : gamma === data.suggested ? 1 : [-0.5, 0, 1, 1.5].includes(gamma) ? 2 : 3);
  for (const [gamma, error, text] of curve.toSorted(([one], [other]) => first(one) - first(other))) {
    const [cx, cy] = [x(gamma), y(error)];
    if (gamma === data.suggested) svg.insertBefore(add(svg, "path", { d: `M${cx},${cy - 8}l8,8l-8,8l-8,-8Z`, fill: ORANGE }), svg.querySelector("circle"));
    add(add(svg, "circle", { cx, cy, r: gamma === data.gamma ? 4.5 : 2, fill: BLUE }), "title", {}, `γ = ${gamma}: ${text}`);
    if (first(gamma) > 2 || labelled.some((at) => Math.abs(at - cx) < 62)) continue;
    labelled.push(cx);
    add(svg, "text", { x: Math.min(Math.max(cx, 22), width - 22), y: cy - 9, "text-anchor": "middle", class: first(gamma) ? "" : "title" }, text);
  }
}

export default function ({ parentElement: root, data }) {
  const frames = JSON.parse(data.frames), slider = root.querySelector("input");
  const presets = root.querySelector(".presets"), plots = root.querySelector(".plots");
  const positionOf = (gamma) => data.gammas.indexOf(gamma);

  function draw() {
    const gamma = data.gammas[slider.value], frame = frames[frames.length > 1 ? slider.value : 0];
    const overlays = window.floorcastOverlays?.subject === data.subject ? window.floorcastOverlays : {};
    const theory = overlays.theory?.gamma === gamma ? overlays.theory : null;
    slider.gamma = gamma;
    slider.setAttribute("aria-valuetext", gamma);
    root.querySelector("output").textContent = gamma.toFixed(2);
    for (const button of presets.children) button.setAttribute("aria-pressed", Number(button.value) === gamma);
    root.querySelector(".problem").textContent = frame.problem ?? "";
    drawCurve(root.querySelector(".curve"), overlays.curve, data, gamma);
    plots.replaceChildren();
    const panels = frame.plots.map(() => add(plots, "svg", { role: "img" }));
    const size = { width: panels[0]?.clientWidth || 400, height: panels[0]?.clientHeight || 245 };
    frame.plots.forEach((plot, at) => DRAW[plot.kind](Object.assign(panels[at], { size }), plot, theory));
    slider.details = data.caption;  // the buttons outlive this call, and their script may arrive after it
    window.floorcastChartButtons?.(plots.parentElement, () => ({ parts: plots.children, title: `Identification at γ = ${slider.gamma}`, details: slider.details }));
    window.floorcastChartButtons?.(root.querySelector(".errors"), () => ({ parts: root.querySelectorAll(".curve"), title: "Backtest error against Box-Cox γ", details: slider.details }));
  }

  // While the user is moving the handle, an answer to an earlier move must not pull it back.
  function report() {
    clearTimeout(slider.timer);
    if (slider.moving) window.floorcastMoveGamma(slider.gamma);
    slider.moving = false;
  }

  function move() {
    clearTimeout(slider.timer);
    slider.moving = true;
    draw();
  }

  slider.max = data.gammas.length - 1;
  slider.value = positionOf(slider.moving && positionOf(slider.gamma) >= 0 ? slider.gamma : data.gamma);
  slider.oninput = move;
  slider.onchange = () => (slider.timer = setTimeout(report, KEY_PAUSE));
  slider.onpointerup = slider.onblur = report;
  if (!presets.children.length) {
    for (const gamma of data.presets) presets.append(Object.assign(document.createElement("button"), { value: gamma, textContent: gamma }));
  }
  presets.onclick = ({ target }) => {
    if (!target.value) return;
    slider.value = positionOf(Number(target.value));
    move();
    report();
  };
  slider.observer?.disconnect();
  slider.observer = new ResizeObserver(draw);
  slider.observer.observe(plots);
  window.floorcastRedraw = () => slider.isConnected && draw();
  draw();
  return () => slider.observer.disconnect();
}
