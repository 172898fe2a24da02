
// Bars, steps and the ranks' lanes.

const PHASES = { start_up: "start-up", load: "load", work: "work", wait: "wait", gather: "gather" };

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS(byId("logo").namespaceURI, tag), attributes, children);
}

/** Calls `draw(width)` now, and whenever the node's width or the colour scheme changes. */
function whenSized(node, draw) {
  let drawn = 0;
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width !== drawn) requestAnimationFrame(() => draw(contentRect.width));
    drawn = contentRect.width;
  }).observe(node);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => draw(drawn));
}

/** Each entry is a name and a CSS colour. */
function legend(entries) {
  return el("div.legend", {}, entries.map(([name, colour]) =>
    el("span", {}, el("i", { style: `background: ${colour}` }), name)));
}

/** Each row has a `name` and `seconds`, and perhaps `calls` and a `colour`. */
function bars(rows) {
  const most = greatest(rows.map((row) => row.seconds));
  return el("div.bars", {}, rows.map((row) => {
    const bar = el("div.bar");
    bar.style.width = percent(row.seconds, most);
    if (row.colour) bar.style.background = row.colour;
    const calls = row.calls === undefined ? "" : ` · ${counted(row.calls, "call")}`;
    return [el("span.cut", { title: row.name }, row.name), el("div", {}, bar),
            el("span.amount", {}, duration(row.seconds) + calls)];
  }));
}

/** About `count` round numbers from 0 to at most `end`, which are at least `least` apart. */
function ticks(end, count, least = 0) {
  const rough = Math.max(end / count, least, 1e-9);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((n) => n * power).find((size) => size >= rough);
  return Array.from({ length: Math.floor(end / step + 1e-9) + 1 }, (_, n) => n * step);
}

const COUNT_AXIS = { label: number, marks: (end, count) => ticks(end, count, 1).map((at) => [at, number(at)]) };
const TIME_AXIS = {
  label: duration,
  marks(end, count) {
    const [, size, name] = unitFor(end);
    return ticks(end / size, count).map((at) => [at * size, at ? `${number(at)} ${name}` : "0"]);
  },
};

/** Each series has a `name`, a `colour` and `points` of [x, y], by rising x. It holds each y until the next. */
function steps(series, axis) {
  const [height, left, right, top, bottom] = [210, 44, 24, 10, 22];
  const chart = svg("svg", { class: "chart", height, role: "img" });
  const all = series.flatMap((each) => each.points);
  const xEnd = greatest(all.map(([x]) => x)) || 1;
  const yEnd = Math.max(greatest(all.map(([, y]) => y)) * 1.05, 1);
  let room = 1;
  const xAt = (x) => left + (room * x) / xEnd;
  const yAt = (y) => height - bottom - ((height - top - bottom) * y) / yEnd;
  const line = ({ points, colour }) => {
    const d = `M${left} ${yAt(0)}` + points.map(([x, y]) => `H${xAt(x)}V${yAt(y)}`).join("");
    return [
      svg("path", { d: `${d}V${yAt(0)}Z`, style: `fill: ${colour}; opacity: 0.1` }),
      svg("path", { d, style: `fill: none; stroke: ${colour}; stroke-width: 2` }),
    ];
  };
  const holder = el("div", {}, chart, legend(series.map(({ name, colour }) => [name, colour])));
  whenSized(holder, (width) => {
    room = width - left - right;
    refill(chart,
      ticks(yEnd, 5, 1).map((y) => [
        svg("line", { class: "rule", x1: left, x2: left + room, y1: yAt(y), y2: yAt(y) }),
        svg("text", { x: left - 8, y: yAt(y) + 4, "text-anchor": "end" }, number(y))]),
      axis.marks(xEnd, room / 70).map(([x, text]) =>
        svg("text", { x: xAt(x), y: height - 4, "text-anchor": "middle" }, text)),
      series.map(line).reverse());
  });
  addTip(chart, (pixel) => {
    const x = ((pixel - left) / room) * xEnd;
    if (x < 0 || x > xEnd) return null;
    const values = series.map(({ name, points }) =>
      `${name}: ${number(points.findLast(([from]) => from <= x)?.[1] ?? 0)}`);
    return [axis.label(axis === COUNT_AXIS ? Math.floor(x) : x), ...values].join("\n");
  });
  return holder;
}

/** A lane for each rank, with its stretches of the table `timeline` on a ground of waiting. */
function lanes(ranks, stretches) {
  const byRank = new Map(ranks.map((rank) => [rank.rank, []]));
  for (const stretch of stretches) byRank.get(stretch.rank)?.push(stretch);
  const end = greatest(stretches.map((stretch) => stretch.end)) || 1;
  const lane = Math.max(3, Math.min(30, Math.floor(480 / ranks.length)));
  const [left, right, height] = [64, 72, lane * ranks.length + 22];
  const canvas = el("canvas.chart", { role: "img", "aria-label": "Each rank's phases", height });
  canvas.style.height = `${height}px`;
  let room = 1;
  const xAt = (seconds) => left + (room * seconds) / end;
  const holder = el("div", {}, canvas,
    legend(Object.entries(PHASES).map(([phase, name]) => [name, `var(--${phase})`])));

  whenSized(holder, (width) => {
    room = width - left - right;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = canvas.getContext("2d");
    const style = getComputedStyle(canvas);
    const inks = new Map([...Object.keys(PHASES), "quiet"].map((name) => [name, style.getPropertyValue(`--${name}`)]));
    const write = (text, x, y, align) => {
      Object.assign(pen, { fillStyle: inks.get("quiet"), textAlign: align });
      pen.fillText(text, x, y);
    };
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { font: `11px ${style.fontFamily}`, textBaseline: "middle" });
    ranks.forEach((rank, n) => {
      const [y, thickness] = [n * lane, lane - Math.ceil(lane / 6)];
      pen.fillStyle = inks.get("wait");
      pen.fillRect(left, y, room, thickness);
      let worked = 0;
      for (const stretch of byRank.get(rank.rank)) {
        const length = xAt(stretch.end) - xAt(stretch.start);
        const busy = Math.min(1, stretch.busy_seconds / (stretch.end - stretch.start) || 1);
        pen.fillStyle = inks.get(stretch.phase);
        // One that was joined from several is as tall as it was busy.
        pen.fillRect(xAt(stretch.start), y + thickness * (1 - busy), length > 4 ? length - 1 : length, thickness * busy);
        if (stretch.phase === "work") worked += stretch.busy_seconds;
      }
      if (n % Math.ceil(14 / lane) !== 0) return;
      const middle = Math.max(y + thickness / 2, 6);
      write(`rank ${rank.rank}`, left - 8, middle, "right");
      write(`${Math.round((100 * worked) / end)}% work`, left + room + 8, middle, "left");
    });
    for (const [at, text] of TIME_AXIS.marks(end, room / 90)) write(text, xAt(at), height - 9, "center");
  });

  addTip(canvas, (x, y) => {
    const rank = ranks[Math.floor(y / lane)];
    const time = ((x - left) / room) * end;
    if (!rank || time < 0 || time > end) return null;
    const stretch = byRank.get(rank.rank).find((each) => each.start <= time && time <= each.end);
    const tasks = stretch?.tasks ? `, ${counted(stretch.tasks, "task")}` : "";
    const doing = stretch ? `${PHASES[stretch.phase]}: ${duration(stretch.busy_seconds)}${tasks}` : "wait";
    return `rank ${rank.rank} on ${rank.host}, ${rank.device}\nat ${duration(time)}\n${doing}`;
  });
  return holder;
}

/** Each bin's share of right answers against its mean confidence. On the diagonal they agree. */
function calibrationCurve(bins) {
  const [side, left, top, bottom] = [220, 62, 10, 40];
  const xAt = (share) => left + side * share;
  const yAt = (share) => top + side * (1 - share);
  const marks = Array.from({ length: bins.length + 1 }, (_, n) => n / bins.length);
  const label = (share) => `${Math.round(100 * share)}%`;
  const points = bins.filter((bin) => bin.answers > 0)
    .map((bin) => ({ ...bin, x: xAt(bin.expected / bin.answers), y: yAt(bin.right / bin.answers) }));
  const most = greatest(points.map((point) => point.answers));
  return svg("svg", { class: "chart", height: top + side + bottom, role: "img", "aria-label": "The calibration curve" },
    marks.map((share) => [
      svg("line", { class: "rule", x1: xAt(0), x2: xAt(1), y1: yAt(share), y2: yAt(share) }),
      svg("line", { class: "rule", x1: xAt(share), x2: xAt(share), y1: yAt(0), y2: yAt(1) }),
      svg("text", { x: left - 8, y: yAt(share) + 4, "text-anchor": "end" }, label(share)),
      svg("text", { x: xAt(share), y: yAt(0) + 16, "text-anchor": "middle" }, label(share))]),
    svg("text", { x: xAt(0.5), y: yAt(0) + 34, "text-anchor": "middle" }, "confidence"),
    svg("text", { transform: `translate(12 ${yAt(0.5)}) rotate(-90)`, "text-anchor": "middle" }, "share right"),
    svg("line", { x1: xAt(0), y1: yAt(0), x2: xAt(1), y2: yAt(1), style: "stroke: var(--quiet); stroke-dasharray: 4" }),
    svg("polyline", { points: points.map(({ x, y }) => `${x},${y}`).join(" "),
                      style: "fill: none; stroke: var(--work); stroke-width: 2" }),
    points.map(({ x, y, answers, right }) =>
      svg("circle", { cx: x, cy: y, r: 3 + 5 * Math.sqrt(answers / most), style: "fill: var(--work)" },
        svg("title", {}, `${number(right)} of ${counted(answers, "answer")} right`))));
}
