// Buttons that save any chart as PNG or SVG, and copy any table. All of it happens in the browser.
window.floorcastChartButtons ??= (() => {
  const SVG = "http://www.w3.org/2000/svg", INK = "#1d2433", GRID = "#e3e6eb";
  const HEADING = 56, MARGIN = 16, PNG_SCALE = 3;  // at three pixels to one, a chart prints at about 300 dpi
  const STYLES = ["fill", "fill-opacity", "stroke", "stroke-opacity", "stroke-width", "opacity", "font-size", "font-weight"];

  function add(parent, tag, attributes, text = "") {
    const node = parent.appendChild(document.createElementNS(SVG, tag));
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.textContent = text;
    return node;
  }

  // A copy that needs no style sheet, in dark ink on white whatever the page's theme.
  function forPaper(svg) {
    const page = getComputedStyle(document.querySelector(".stApp"));
    const onPaper = { [page.color]: INK, [page.backgroundColor]: "#fff" };
    const copy = svg.cloneNode(true), copies = copy.querySelectorAll("*");
    svg.querySelectorAll("*").forEach((node, at) => {
      const shown = getComputedStyle(node), { style } = copies[at];
      for (const name of STYLES) style.setProperty(name, onPaper[shown.getPropertyValue(name)] ?? shown.getPropertyValue(name));
      style.removeProperty("vector-effect");  // or lines would thin as the picture is enlarged
      if (node.matches("text, tspan")) Object.assign(style, { fill: INK, fontFamily: "inherit", fontSize: `${0.92 * parseFloat(shown.fontSize)}px` });
      if (node.matches(".gridlayer path, .zerolinelayer path")) style.stroke = GRID;
    });
    copy.removeAttribute("style");
    return copy;
  }

  function picture(parts, title, subtitle) {
    const boxes = parts.map((part) => part.getBoundingClientRect());
    const [left, top] = ["left", "top"].map((edge) => Math.min(...boxes.map((box) => box[edge])));
    const [right, bottom] = ["right", "bottom"].map((edge) => Math.max(...boxes.map((box) => box[edge])));
    const width = Math.max(right - left, 8 * title.length, 6.5 * subtitle.length) + 2 * MARGIN, height = bottom - top + HEADING + MARGIN;
    const whole = add(document.createDocumentFragment(), "svg", { width, height, "font-family": "Helvetica, Arial, sans-serif" });
    add(whole, "rect", { width, height, fill: "#fff" });
    add(whole, "text", { x: MARGIN, y: 24, fill: INK, "font-size": 15, "font-weight": 700 }, title);
    add(whole, "text", { x: MARGIN, y: 42, fill: INK, "font-size": 12 }, subtitle);
    boxes.forEach((box, at) => {
      const place = { x: box.left - left + MARGIN, y: box.top - top + HEADING, width: box.width, height: box.height, overflow: "visible" };
      add(whole, "svg", place).append(...forPaper(parts[at]).childNodes);
    });
    return new Blob([new XMLSerializer().serializeToString(whole)], { type: "image/svg+xml" });
  }

  async function asPng(svg) {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
    await image.decode();
    const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    URL.revokeObjectURL(image.src);
    return canvas.convertToBlob();
  }

  async function save(format, { parts, title, details }) {
    const subject = document.querySelector(".stMain h3").innerText.replaceAll("\u2060", "");
    const svg = picture([...parts], title, [subject, details].filter(Boolean).join(" · "));
    const href = URL.createObjectURL(format === "png" ? await asPng(svg) : svg);
    const download = `floorcast-${title.toLowerCase().match(/[a-z0-9]+/g)?.slice(0, 6).join("-") ?? "chart"}.${format}`;
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  // As HTML for Word and Excel, and with tabs for anything else. The copy event needs no secure address.
  function copy(shown) {
    const table = Object.assign(shown.cloneNode(true), { border: 1, style: "border-collapse: collapse" });
    for (const cell of table.querySelectorAll("th, td")) {
      if (cell.matches(".number")) cell.align = "right";
      if (cell.matches(".best")) Object.assign(cell, { textContent: cell.textContent.replace("★ ", ""), style: "font-weight: 700" });
      if (cell.matches("th, .words") && /^[=+@-]/.test(cell.textContent)) cell.prepend("'");  // or a sheet would run it
    }
    const lines = [...table.rows].map((row) => [...row.cells].map((cell) => cell.textContent.replace(/\s+/g, " ")).join("\t"));
    document.addEventListener("copy", (event) => {
      event.clipboardData.setData("text/html", table.outerHTML);
      event.clipboardData.setData("text/plain", lines.join("\n"));
      event.preventDefault();
      event.stopPropagation();
    }, { once: true, capture: true });
    document.execCommand("copy");
  }

  function addButtons(host, buttons) {
    if (host.querySelector(":scope > .publishing")) return;
    const bar = host.appendChild(Object.assign(document.createElement("div"), { className: "publishing" }));
    for (const [textContent, title, onclick] of buttons) bar.append(Object.assign(document.createElement("button"), { textContent, title, onclick }));
  }

  // `describe` gives the chart's SVG parts, its title and its details at the time of the click.
  function chartButtons(host, describe) {
    addButtons(host, ["png", "svg"].map((format) => [format.toUpperCase(), "Save this chart", () => save(format, describe())]));
  }

  new MutationObserver(() => {
    for (const chart of document.querySelectorAll(".stPlotlyChart")) {
      chartButtons(chart, () => ({ parts: chart.querySelectorAll("svg.main-svg"), ...chart.querySelector(".js-plotly-plot").layout.meta }));
    }
    for (const results of document.querySelectorAll(".results")) {
      addButtons(results.parentElement, [["Copy", "Copy this table, to paste into Word or Excel", ({ target }) => {
        copy(results.querySelector("table"));
        target.textContent = "Copied";
        setTimeout(() => (target.textContent = "Copy"), 1500);
      }]]);
    }
  }).observe(document.body, { childList: true, subtree: true });
  return chartButtons;
})();
