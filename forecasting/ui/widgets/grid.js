// An editable table with a spreadsheet's keys. It only collects text: Python reads it, and says what each cell shows.

const ROW = 30; // pixels; only the rows in view are drawn
const ARROW = 28; // pixels at the right of a choice that open its list
const REASONS_SHOWN = 3;
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const clamp = (value, length) => Math.max(0, Math.min(value, length - 1));
const between = (a, b) => Array.from({ length: Math.abs(a - b) + 1 }, (_, step) => Math.min(a, b) + step);
const placeOf = (row, column) => JSON.stringify([row, column]);

function element(tag, attributes, text = "") {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

// Spreadsheets copy cells between tabs and line ends, and quote a cell that holds either.
function blockIn(text) {
  const lines = [[]], cells = /(?:"((?:[^"]|"")*)"|([^\t\n]*))(\t|\n)/g;
  for (const [, quoted, plain, end] of text.replace(/\r\n?/g, "\n").replace(/\n?$/, "\n").matchAll(cells)) {
    lines.at(-1).push(quoted?.replaceAll('""', '"').replace(/\s+/g, " ") ?? plain);
    if (end === "\n") lines.push([]);
  }
  return lines.slice(0, -1);
}

class Grid {
  entries = []; // sent, and not yet taken
  editing = null; // "over" replaces the cell, and an arrow ends it; "within" keeps the arrows for the caret
  matches = [];
  notice = "";

  constructor(root) {
    const add = (parent, ...parts) => parent.appendChild(element(...parts));
    this.frame = add(root, "div", { class: "grid" });
    this.window = add(this.frame, "div", { class: "window", role: "grid", tabindex: -1 });
    this.head = add(this.window, "div", { class: "head", role: "row" });
    this.body = add(this.window, "div", { class: "body" });
    this.lines = add(this.body, "div", { role: "rowgroup" });
    this.input = add(this.body, "input", { autocomplete: "off", spellcheck: false });
    this.list = add(this.frame, "div", { role: "listbox", popover: "manual" });
    this.status = add(this.frame, "p", { role: "status" });

    this.window.onscroll = () => this.draw();
    this.lines.onmousedown = (event) => this.press(event);
    this.lines.onmouseover = (event) => this.drag(event);
    this.list.onmousedown = (event) => this.pick(event);
    this.input.takeKey = (event) => this.key(event);
    this.input.oninput = () => this.edit(this.editing ?? "over", this.input.value);
    // Streamlit's dialog about a lost connection takes the focus, which must not save half a figure.
    const isInterrupted = (next) => window.floorcastLink.phase === "away" && next?.closest("[role=dialog]");
    this.input.onblur = ({ relatedTarget }) => document.hasFocus() && !isInterrupted(relatedTarget) && this.commit();
    this.input.onpaste = (event) => this.paste(event);
    this.input.oncopy = (event) => this.copy(event);
    new ResizeObserver(() => this.draw()).observe(this.window);
  }

  // Takes a drawing from Python. The cursor follows its row's id, and what is being typed is left alone.
  show(data) {
    const before = this.rows;
    Object.assign(this, { data, columns: data.columns, rows: data.rows, height: data.height });
    this.positions = new Map(data.rows.map(([id], at) => [id, at]));
    this.typed = new Set(data.typed.map((place) => placeOf(...place)));
    this.locked = new Set(data.locked.map((place) => placeOf(...place)));
    this.strong = new Set(data.strong);
    this.refused = new Map(data.refused.map(([row, column, text, why]) => [placeOf(row, column), { row, column, text, why }]));
    this.showAsSent(this.entries.filter(([number]) => number > data.taken));
    this.open = data.columns.flatMap((column, at) => (column.open && column.kind !== "button" ? [at] : []));

    if (before?.length) {
      const stranded = this.editing && !this.positions.has(before[this.at[0]][0]);
      const followed = ([row, column]) => [this.positions.get(before[row][0]) ?? clamp(row, this.rows.length), column];
      const [was] = this.at;
      [this.at, this.anchor] = [followed(this.at), followed(this.anchor)];
      this.layOut(data.label);
      this.window.scrollTop += (this.at[0] - was) * ROW;
      if (stranded) {
        this.notice = `“${this.input.value}” is not used: its row is no longer in the table.`;
        this.cancel();
      }
    } else {
      this.at = this.anchor = [this.positions.get(data.start) ?? 0, this.open[0]];
      this.layOut(data.label);
      this.window.scrollTop = (this.at[0] - Math.floor(0.6 * this.height)) * ROW;
    }
    this.draw();
  }

  layOut(label) {
    const style = this.frame.style, least = this.columns.length > 2 ? 96 : 70;
    style.setProperty("--row", `${ROW}px`);
    style.setProperty("--columns", this.columns.map(({ kind, width }) => (kind === "button" ? "80px" : `minmax(0, ${width}fr)`)).join(" "));
    style.setProperty("--width", `${least * this.columns.reduce((sum, { width }) => sum + Math.min(width, 1), 0)}px`);
    this.window.style.maxHeight = `${(this.height + 1.5) * ROW}px`; // half a row shows that there are more
    this.window.ariaLabel = label;
    this.window.ariaRowCount = this.rows.length + 1;
    this.body.style.height = `${this.rows.length * ROW}px`;
    this.head.replaceChildren(...this.columns.map(({ title, kind }) => element("div", { role: "columnheader", class: kind, title }, title)));
  }

  showAsSent(entries) {
    this.entries = entries;
    this.sent = new Map(entries.flatMap(([, cells]) => cells.map(([row, column, text]) => [placeOf(row, column), text])));
  }

  place(row, column) {
    return placeOf(this.rows[row][0], this.columns[column].id);
  }

  isOpen(row, column) {
    return this.open.includes(column) && !this.locked.has(this.place(row, column));
  }

  refusal(place) {
    return this.sent.has(place) ? undefined : this.refused.get(place);
  }

  text(row, column) {
    const place = this.place(row, column);
    return this.sent.get(place) ?? this.refusal(place)?.text ?? this.rows[row][1][column];
  }

  get selection() {
    return [0, 1].map((axis) => between(this.at[axis], this.anchor[axis]));
  }

  draw() {
    if (!this.rows.length) return this.lines.replaceChildren();
    const top = Math.floor(this.window.scrollTop / ROW), [rows, columns] = this.selection;
    const inView = between(clamp(top - 5, this.rows.length), clamp(top + this.height + 5, this.rows.length));
    const isSelected = (row, column) => rows.length * columns.length > 1 && row >= rows[0] && row <= rows.at(-1) && columns.includes(column);
    this.lines.replaceChildren(
      ...inView.map((row) => {
        const line = element("div", { role: "row", "aria-rowindex": row + 2 });
        line.classList.toggle("strong", this.strong.has(this.rows[row][0]));
        line.style.top = `${row * ROW}px`;
        line.append(...this.columns.map((_, column) => this.cell(row, column, isSelected(row, column))));
        return line;
      }),
    );
    this.drawInput();
    this.drawList();
    this.drawReasons();
  }

  cell(row, column, selected) {
    const { kind, open, options } = this.columns[column], place = this.place(row, column), text = this.text(row, column);
    const marks = { choice: options.length, typed: this.typed.has(place), sent: this.sent.has(place), refused: this.refusal(place) };
    const attributes = {
      role: "gridcell",
      class: [kind, ...Object.keys(marks).filter((mark) => marks[mark])].join(" "),
      title: marks.refused?.why ?? (marks.typed ? `${text} (typed)` : text),
      "aria-readonly": !open || this.locked.has(place),
      "aria-selected": selected,
    };
    return Object.assign(element("div", attributes, text), { at: [row, column] });
  }

  drawInput() {
    const [row, column] = this.at, { title, kind } = this.columns[column], heading = this.head.children[column];
    Object.assign(this.input.style, { top: `${row * ROW}px`, left: `${heading.offsetLeft}px`, width: `${heading.offsetWidth}px` });
    this.input.className = `${kind} ${this.editing ? "editing" : ""}`;
    this.input.readOnly = !this.isOpen(row, column);
    this.input.ariaLabel = `${title}, ${this.text(row, 0)}: ${this.text(row, column)}`;
  }

  drawList() {
    this.list.replaceChildren(...this.matches.map((option, at) => element("div", { role: "option", "aria-selected": at === this.match }, option)));
    if (!this.list.isConnected) return;
    this.list.togglePopover(this.matches.length > 0);
    const { left, top, bottom, width } = this.input.getBoundingClientRect(), tall = this.list.offsetHeight;
    Object.assign(this.list.style, { left: `${left}px`, top: `${bottom + tall > innerHeight ? top - tall : bottom}px`, minWidth: `${width}px` });
    this.list.children[this.match]?.scrollIntoView({ block: "nearest" });
  }

  drawReasons() {
    const refusals = [...this.refused.keys()].flatMap((place) => this.refusal(place) ?? []);
    const lines = refusals.slice(0, REASONS_SHOWN).map(({ row, column, why }) => {
      const { title } = this.columns.find(({ id }) => id === column);
      return `Not used (${[this.text(this.positions.get(row), 0), title].filter(Boolean).join(", ")}): ${why}`;
    });
    if (refusals.length > REASONS_SHOWN) lines.push(`${refusals.length - REASONS_SHOWN} more cells in red are not used.`);
    const text = [this.notice, ...lines].filter(Boolean).join("\n");
    if (this.status.textContent !== text) this.status.textContent = text;
  }

  // One entry is one change to the analysis, or one step back or forth. browser.js sees that it arrives.
  enter(cells, step = null) {
    if (!cells.length && !step) return;
    const { sheet, label, analysis } = this.data;
    const seen = Object.fromEntries(cells.map(([row]) => this.rows[this.positions.get(row)]));
    const number = window.floorcastLink.enter({ sheet, label, analysis, cells, seen, step });
    this.showAsSent([...this.entries, [number, cells]]);
  }

  fill(cells) {
    const changed = cells.filter(([row, column, text]) => this.isOpen(row, column) && text !== this.text(row, column));
    this.enter(changed.map(([row, column, text]) => [this.rows[row][0], this.columns[column].id, text]));
    this.draw();
  }

  fillSelection(text) {
    const [rows, columns] = this.selection;
    this.fill(rows.flatMap((row) => columns.map((column) => [row, column, text])));
  }

  edit(how, text) {
    const { options } = this.columns[this.at[1]], begun = (option) => option.toLowerCase().startsWith(text.toLowerCase());
    if (!this.isOpen(...this.at)) return;
    if (this.input.value !== text) this.input.value = text;
    this.editing = how;
    this.matches = options.filter(begun);
    this.match = Math.max(0, this.matches.findIndex((option) => option.toLowerCase() === (text || this.text(...this.at)).toLowerCase()));
    this.move(...this.at);
  }

  editWithin() {
    this.edit("within", this.columns[this.at[1]].options.length ? "" : this.text(...this.at));
  }

  cancel() {
    Object.assign(this, { editing: null, matches: [] });
    this.input.value = "";
    this.draw();
  }

  commit() {
    if (!this.editing) return;
    const text = this.matches[this.match] ?? this.input.value;
    this.cancel();
    this.fill([[...this.at, text]]);
  }

  move(row, column, extend = false) {
    this.at = [clamp(row, this.rows.length), clamp(column, this.columns.length)];
    if (!extend) this.anchor = this.at;
    this.drawInput();
    this.input.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.draw();
  }

  act() {
    const [row, column] = this.at;
    this.enter([[this.rows[row][0], this.columns[column].id, this.rows[row][1][column]]]);
    this.draw();
  }

  key(event) {
    if (event.isComposing || ["Shift", "Control", "Meta", "Alt"].includes(event.key)) return;
    const [row, column] = this.at, { key, shiftKey: back } = event, far = event.ctrlKey || event.metaKey;
    const { tabbedFrom, leaving } = this, sign = back ? -1 : 1;
    const go = (...to) => (this.commit(), this.move(...to));
    Object.assign(this, { notice: "", leaving: key === "Escape" && !this.editing });
    if (key === "Enter" || key in STEPS) this.tabbedFrom = undefined;

    if (key === "Escape" && this.editing) this.cancel();
    else if (key === "Escape" && this.refusal(this.place(row, column))) {
      this.enter([[this.rows[row][0], this.columns[column].id, null]]);
      this.draw();
    } else if (key === "Escape") return; // for whatever holds the grid; Tab now leaves it
    else if (key === "Tab") {
      const beside = this.open[back ? "findLast" : "find"]((other) => sign * other > sign * column);
      if (leaving || (beside === undefined && !this.rows[row + sign])) return this.commit();
      this.tabbedFrom = tabbedFrom ?? column;
      go(beside === undefined ? row + sign : row, beside ?? this.open.at(back ? -1 : 0));
    } else if ((key === "Enter" || key === " ") && this.columns[column].kind === "button") event.repeat || this.act();
    else if (key === "Enter") go(row + sign, tabbedFrom ?? column);
    else if (key === "F2" || (key === "ArrowDown" && event.altKey)) this.editing || this.editWithin();
    else if (STEPS[key]?.[0] && this.editing === "within" && this.matches.length) {
      this.match = clamp(this.match + STEPS[key][0], this.matches.length);
      this.drawList();
    } else if (key in STEPS && (STEPS[key][0] || this.editing !== "within")) {
      const [down, right] = STEPS[key].map((step) => step * (far ? this.rows.length + this.columns.length : 1));
      go(row + down, column + right, back);
    } else if (key === "PageDown" || key === "PageUp") go(row + (key === "PageUp" ? -1 : 1) * this.height, column, back);
    else if (far && key.toLowerCase() === "z" && !this.editing) this.enter([], back ? "redo" : "undo");
    else if (far && key.toLowerCase() === "z" && this.editing === "over") this.cancel();
    else if (far && key.toLowerCase() === "y" && !this.editing) this.enter([], "redo");
    else if ((key === "Delete" || key === "Backspace") && !this.editing) this.fillSelection("");
    else return event.stopPropagation(); // Streamlit has shortcuts on plain letters
    event.preventDefault();
    event.stopPropagation();
  }

  press(event) {
    const { target, detail: clicks } = event;
    if (!target.at || event.button) return;
    event.preventDefault();
    const { kind, options } = this.columns[target.at[1]];
    const onArrow = options.length && target.getBoundingClientRect().right - event.clientX < ARROW;
    this.commit();
    this.tabbedFrom = undefined;
    this.input.focus({ preventScroll: true });
    this.move(...target.at, event.shiftKey);
    if (kind === "button") clicks > 1 || this.act();
    else if (clicks > 1 || onArrow) this.editWithin();
  }

  drag({ target, buttons }) {
    const elsewhere = target.at?.some((position, axis) => position !== this.at[axis]);
    if (buttons === 1 && elsewhere && !this.editing && this.input.matches(":focus")) this.move(...target.at, true);
  }

  pick(event) {
    event.preventDefault();
    this.match = [...this.list.children].indexOf(event.target);
    if (this.match >= 0) this.commit();
  }

  copy(event) {
    if (this.editing) return;
    event.preventDefault();
    const [rows, columns] = this.selection;
    event.clipboardData.setData("text/plain", rows.map((row) => columns.map((column) => this.text(row, column)).join("\t")).join("\n"));
  }

  paste(event) {
    const copied = event.clipboardData.getData("text/plain"), block = blockIn(copied);
    const single = block.length === 1 && block[0].length === 1;
    if (!copied || (single && this.editing)) return;
    event.preventDefault();
    this.cancel();
    if (single) return this.fillSelection(block[0][0]);

    // Lines that all begin with a row's name go to those rows, in whatever order they come.
    const [[top], columns] = this.selection, names = new Map(this.rows.map(([, [name]], row) => [name, row]));
    const named = !this.columns[0].open && block.every((line) => line.length > 1 && names.has(line[0].trim()));
    const cells = block.flatMap((line, down) =>
      line.map((text, right) => (named ? [names.get(line[0].trim()), right, text] : [top + down, columns[0] + right, text])),
    );
    const fits = ([row, column]) => row < this.rows.length && column < this.columns.length;
    const lost = cells.filter((cell) => cell[2] && !fits(cell)).length;
    this.notice = lost ? `${lost} of the pasted cells fell outside the table, and are not used.` : "";
    this.fill(cells.filter(fits));
  }
}

// Keys are taken on their way down, before a popover that holds the grid can close on Escape.
window.addEventListener("keydown", (event) => event.composedPath()[0].takeKey?.(event), true);

export default function ({ parentElement: root, data }) {
  root.grid ??= new Grid(root);
  root.grid.show(data);
}
