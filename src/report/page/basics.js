
"use strict";
// The data, words, and grids. The report's four scripts are joined into one, this first.
// Whatever comes from the results file enters the page as a text node, never as markup.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

/** `el("p.note", {title: "..."}, ...children)`. An attribute that is a function is a listener. */
function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length > 0) node.className = classes.join(" ");
  return fill(node, attributes, children);
}

const refill = (node, ...children) => (node.replaceChildren(), fill(node, {}, children));
const note = (text) => el("p.note", {}, text);
const card = (title, ...children) => el("div.card", {}, el("h3", {}, title), children);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const greatest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), 0);

/** A table of the results file, which comes by columns, as a list of rows. */
function rowsOf(table) {
  const names = Object.keys(table ?? {});
  if (names.length === 0) return [];
  return table[names[0]].map((_, n) => Object.fromEntries(names.map((name) => [name, table[name][n]])));
}

const numberFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const number = (value) => numberFormat.format(value);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (part, whole) => `${(whole > 0 ? (100 * part) / whole : 0).toFixed(1)}%`;

const TIME_UNITS = [[7200, 3600, "h"], [120, 60, "min"], [1, 1, "s"], [1e-3, 1e-3, "ms"], [0, 1e-6, "µs"]];
const unitFor = (seconds) => TIME_UNITS.find(([least]) => Math.abs(seconds) >= least);

function duration(seconds) {
  if (!seconds) return "0";
  const [, size, name] = unitFor(seconds);
  return `${Number((seconds / size).toPrecision(3))} ${name}`;
}

/** Shows what `describe(x, y)` says of the point under the mouse. */
function addTip(node, describe) {
  const tip = byId("tip");
  node.addEventListener("mouseleave", () => (tip.hidden = true));
  node.addEventListener("mousemove", (event) => {
    const box = node.getBoundingClientRect();
    tip.textContent = describe(event.clientX - box.left, event.clientY - box.top) ?? "";
    tip.hidden = tip.textContent === "";
    tip.style.left = `${Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20)}px`;
    tip.style.top = `${event.clientY + 16}px`;
  });
}

const COLOURS = ["#000000", "#0074d9", "#ff4136", "#2ecc40", "#ffdc00",
                 "#aaaaaa", "#f012be", "#ff851b", "#7fdbff", "#870c25"];
const CLEAR_COLOUR = "#d8dbe0";
const colourOf = (letter) => COLOURS[letter] ?? (letter === "." ? CLEAR_COLOUR : letter === "#" ? "#5d6775" : "#ffffff");

/** From "width:letters". */
function gridOf(text) {
  if (!text) return null;
  const [width, cells] = text.split(":");
  return { width: Number(width), height: cells.length / Number(width), cells };
}

const sameShape = (a, b) => a && b && a.width === b.width && a.height === b.height;

// A canvas gets its pixels only when it is about to be seen.
const painters = new WeakMap();
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting) painters.get(target)();
    if (isIntersecting || !target.isConnected) watcher.unobserve(target);
  }
}, { rootMargin: "300px" });

function thumbnail(grid) {
  const canvas = el("canvas", { width: grid.width, height: grid.height });
  const pen = canvas.getContext("2d");
  const image = pen.createImageData(grid.width, grid.height);
  const pixels = new DataView(image.data.buffer);
  const palette = COLOURS.map((colour) => parseInt(`${colour.slice(1)}ff`, 16));
  for (let n = 0; n < grid.cells.length; ++n) pixels.setUint32(4 * n, palette[grid.cells[n]]);
  pen.putImageData(image, 0, 0);
  return canvas;
}

/** With `against`, cells that agree with it fade, and the others hold a dot of its colour. */
function paintGrid(canvas, grid, size, against) {
  const step = Math.max(1, Math.round(size * devicePixelRatio));
  const gap = size >= 5 ? 1 : 0;
  canvas.width = grid.width * step + gap;
  canvas.height = grid.height * step + gap;
  const pen = canvas.getContext("2d");
  const square = (n, colour, inset) => {
    pen.fillStyle = colour;
    const side = step - gap - 2 * inset;
    pen.fillRect((n % grid.width) * step + gap + inset, Math.floor(n / grid.width) * step + gap + inset, side, side);
  };
  pen.fillStyle = against ? "#8884" : "#4a4a4a";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  for (let n = 0; n < grid.cells.length; ++n) {
    const isWrong = against && against.cells[n] !== grid.cells[n];
    if (against && !isWrong) {
      square(n, "#f3f4f6", 0);
      square(n, `${colourOf(grid.cells[n])}1c`, 0);
    } else {
      square(n, colourOf(grid.cells[n]), 0);
    }
    if (isWrong && step >= 7) square(n, colourOf(against.cells[n]), Math.floor((step - gap) * 0.32));
  }
}

/** A grid under its caption, with cells of `size` pixels. */
function figure(caption, grid, size, against = null) {
  const canvas = el("canvas", { role: "img", "aria-label": caption, width: 1, height: 1 });
  const edge = size >= 5 ? 1 : 0;
  canvas.style.width = `${grid.width * size + edge}px`;
  canvas.style.height = `${grid.height * size + edge}px`;
  painters.set(canvas, () => paintGrid(canvas, grid, size, against));
  watcher.observe(canvas);
  addTip(canvas, (x, y) => {
    const [i, j] = [Math.floor(y / size), Math.floor(x / size)];
    if (i < 0 || j < 0 || i >= grid.height || j >= grid.width) return null;
    const [own, wanted] = [grid, against ?? grid].map(({ cells }) => cells[i * grid.width + j]);
    return `(${i}, ${j}) is ${own}${own === wanted ? "" : `, not ${wanted}`}`;
  });
  return el("figure", {}, el("figcaption", {}, caption), canvas);
}

/** The largest cell, up to `most` pixels, with which every grid fits a square of `side`. */
function cellSize(grids, side, most) {
  const longest = greatest(grids.filter(Boolean).map((grid) => Math.max(grid.width, grid.height)));
  const size = Math.min(most, side / longest);
  return size >= 1 ? Math.floor(size) : size;
}

const TOKENS = /(#.*|"""[^]*?""")|\b(def|return)\b|\b([A-Za-z_]\w*)(?=\()|\b([A-Z][A-Z_0-9]+|[TF]|True|False|None)\b/g;
const TOKEN_CLASSES = ["comment", "keyword", "call", "constant"];

function listing(source) {
  const pre = el("pre");
  let done = 0;
  for (const match of source.length < 50000 ? source.matchAll(TOKENS) : []) {
    const kind = TOKEN_CLASSES[match.slice(1).findIndex(Boolean)];
    pre.append(source.slice(done, match.index), el(`span.${kind}`, {}, match[0]));
    done = match.index + match[0].length;
  }
  pre.append(source.slice(done));
  return pre;
}
