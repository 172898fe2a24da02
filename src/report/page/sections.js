
// The page's other sections, and its start.

const MISSES_AT_ONCE = 8;
const MOST_BARS = 12;
const [OWN_COLOUR, EARLIER_COLOUR, FITTED_COLOUR] = ["var(--work)", "var(--load)", "var(--gather)"];

function showScores() {
  const { run, earlier } = data;
  const isScored = data.tasks.some((task) => task.known > 0);
  const isComparable = earlier?.tasks === run.tasks && data.tasks.every((task) => task.earlier);
  const tile = (title, key, text, remark) => {
    const change = isComparable && key ? run[key] - earlier[key] : 0;
    const size = key === "seconds" ? duration(Math.abs(change)) : number(Math.abs(change));
    const tone = change > 0 === (key !== "seconds") ? "good" : "bad";
    return el("div.card.tile", {}, el("div", {}, title), el("b", {}, text),
      Math.abs(change) > 1e-9 && el(`span.${tone}`, { title: "Beside the earlier run" }, (change > 0 ? "+" : "−") + size),
      el("div", {}, remark));
  };
  const share = (title, key, whole, noun) =>
    tile(title, key, number(run[key]), `of ${counted(whole, noun)}, ${percent(run[key], whole)}`);
  refill(byId("tiles"),
    isScored
      ? [share("Score", "score", run.tasks, "task"), share("Outputs right", "outputs_right", run.outputs, "output"),
         share("Wholly right", "tasks_right", run.tasks, "task")]
      : tile("Score", null, "unknown", "no test output is known"),
    share("Fit every demo", "fitted", run.tasks, "task"),
    tile("Time", "seconds", duration(run.seconds), counted(run.evaluations, "evaluation")));
  const unknown = isScored && run.tasks_unknown > 0 &&
    `solutions are unknown for ${counted(run.tasks_unknown, "task")}, which count as wrong`;
  refill(byId("warnings"), [...data.warnings, unknown].filter(Boolean).map((text) => el("p.warning", {}, text)));
}

function showChanges(taskList) {
  byId("changes").hidden = false;
  byId("changes-note").textContent =
    `From ${data.earlier.path} to ${data.run.path}. A task has slowed if it takes ${data.slow_ratio} times ` +
    `as long, and at least ${duration(data.slow_seconds)} longer.`;
  const results = (task) => `${statusOf(task.earlier)[0]} → ${statusOf(task)[0]}`;
  const times = (task) => `${duration(task.earlier.seconds)} → ${duration(task.seconds)}`;
  const kinds = [["gained", "good", results], ["lost", "bad", results], ["slowed", "bad", times], ["quickened", "good", times]];
  refill(byId("changes-cards"), kinds.map(([kind, tone, describe]) => {
    const tasks = data.changes[kind].map((position) => data.tasks[position]);
    const rows = tasks.slice(0, 200).map((task) => el("button", { click: () => taskList.open(task) },
      el("span.id.cut", {}, task.id), el("span.plain", {}, describe(task))));
    return card([`${kind} `, el(`span.pill.${tasks.length > 0 ? tone : "plain"}`, {}, number(tasks.length))],
      el("div.changed", { id: kind }, rows, tasks.length === 0 && note("None."),
        tasks.length > rows.length && note("The task list's filter has them all.")));
  }));
}

function missCard(task, taskList) {
  const { miss } = task;
  const pair = task.pairs[miss.pair];
  const [input, expected] = [gridOf(pair.input), gridOf(pair.expected)];
  const output = gridOf(task.replays[miss.replay].outputs[miss.pair].grid);
  const size = cellSize([input, expected, output], 92, 14);
  return el("button.card.miss", { click: () => taskList.open(task, miss.replay) },
    el("b.id.cut", {}, task.id),
    note(`${missText(miss)}; the first in ${pairName(task, miss.pair).toLowerCase()}`),
    el("div.grids", {}, figure("input", input, size), figure("expected", expected, size),
      sameShape(output, expected) ? figure("difference", output, size, expected) : output && figure("output", output, size)));
}

function showMisses(taskList) {
  const gallery = byId("gallery");
  const count = data.misses.length;
  byId("misses-note").textContent = count === 0
    ? "No unsolved task has a program that does better than its unchanged input."
    : `On ${counted(count, "unsolved task")}, a program does better than the unchanged input. ` +
      "A difference keeps only the wrong cells, each with a dot of the right colour where there is room.";
  const showMore = (more) => {
    const next = data.misses.slice(gallery.children.length, gallery.children.length + more);
    fill(gallery, {}, next.map((position) => missCard(data.tasks[position], taskList)));
    byId("more").hidden = gallery.children.length === count;
  };
  byId("more").addEventListener("click", () => showMore(6 * MISSES_AT_ONCE));
  showMore(MISSES_AT_ONCE);
}

/** Points of [x, total so far], from [x, gain] in any order, and on to `end`. */
function accumulated(gains, end) {
  let total = 0;
  const points = [...gains].sort(([a], [b]) => a - b).map(([x, gain]) => [x, (total += gain)]);
  return [...points, [Math.max(end, points.at(-1)?.[0] ?? 0), total]];
}

/** `measure` is "score" or "fitted". */
function overTime(run, measure) {
  if (run.kind === "run") {
    return accumulated(run.finishes.map(([time, score]) => [time, measure === "score" ? score : 1]), run.seconds);
  }
  const points = rowsOf(run.rounds).filter((round) => round.seconds > 0).map((round) => [round.seconds, round[measure]]);
  return [...points, [Math.max(run.seconds, points.at(-1)?.[0] ?? 0), run[measure]]];
}

function showProgress() {
  const { run, earlier } = data;
  const measures = data.tasks.some((task) => task.known > 0) ? ["score", "fitted"] : ["fitted"];
  const seriesOf = (pointsOf) => measures.map((name) =>
    ({ name, colour: name === "score" ? OWN_COLOUR : FITTED_COLOUR, points: pointsOf(name) }));
  const series = seriesOf((measure) => overTime(run, measure));
  if (earlier) series.push({ name: `earlier ${measures[0]}`, colour: EARLIER_COLOUR, points: overTime(earlier, measures[0]) });
  const byBattery = (measure) =>
    accumulated(run.finishes.map(([, score, place]) => [place, measure === "score" ? score : 1]), run.battery);
  const history = rowsOf(run.history).map((row, generation) => [generation, row.fitted]);
  refill(byId("progress-cards"),
    card(run.kind === "run" ? "By the clock, as results came in" : "By the clock, at the end of each round", steps(series, TIME_AXIS)),
    run.kind === "run" && card("By solvers tried", steps(seriesOf(byBattery), COUNT_AXIS)),
    history.length > 0 && card("By generation", steps([{ name: "fitted", colour: FITTED_COLOUR, points: history }], COUNT_AXIS)));
}

function showCalibration() {
  const { error, all, sure, bins } = data.run.calibration;
  byId("calibration").hidden = false;
  byId("calibration-note").textContent =
    `Over ${counted(all.answers, "answer")} whose output is known, the calibration error is ${error.toFixed(3)}. ` +
    `Of ${counted(sure.answers, "answer")} with a confidence of 90% or more, ${number(sure.right)} are right, ` +
    `which is ${percent(sure.right, all.right)} of the right answers.`;
  const row = (tag, cells) => el("tr", {}, cells.map((cell) => el(tag, {}, cell)));
  const rows = bins.map((bin, n) => row("td", [
    `${(100 * n) / bins.length} to ${(100 * (n + 1)) / bins.length}%`, number(bin.answers),
    ...[bin.expected, bin.right].map((count) => (bin.answers > 0 ? percent(count, bin.answers) : "–"))]));
  refill(byId("calibration-cards"), card("The calibration curve", calibrationCurve(bins)),
    card("By confidence", el("table", {}, row("th", ["Confidence", "Answers", "Mean confidence", "Right"]), rows)));
}

function showTime() {
  const ranks = rowsOf(data.run.ranks);
  const stretches = rowsOf(data.run.timeline);
  refill(byId("timeline-card"), stretches.length > 0 ? lanes(ranks, stretches) : note("This file has no timeline."));

  const total = (key) => sum(ranks.map((rank) => rank[`${key}_seconds`] ?? 0));
  const slowest = (table) => rowsOf(table).sort((a, b) => b.seconds - a.seconds).slice(0, MOST_BARS);
  const phases = Object.entries(PHASES).map(([key, name]) => ({ name, seconds: total(key), colour: `var(--${key})` }));
  const parts = Object.entries({ lowering: "lowering", kernel: "batch kernels", tape: "tapes", interpreter: "interpreter" })
    .map(([key, name]) => ({ name, seconds: total(key) }));
  const rest = total("work") - sum(parts.map((part) => part.seconds));
  parts.push({ name: data.run.kind === "run" ? "the rest" : "search and the rest", seconds: Math.max(rest, 0) });
  const [primitives, kernels, solvers] = [data.run.primitives, data.run.kernels, data.run.solvers].map(slowest);
  const unprofiled = data.run.kind === "evolve" ? "Evolution runs tapes, which do not time primitives."
    : "Run with --profile to time each primitive.";
  const summed = ranks.length > 1 ? `, summed over ${number(ranks.length)} ranks` : "";
  refill(byId("time-cards"),
    card(`By phase${summed}`, bars(phases)),
    card("Within the work", bars(parts)),
    card("By primitive", primitives.length > 0 ? bars(primitives) : note(unprofiled)),
    kernels.length > 0 && card("By batch kernel", bars(kernels)),
    solvers.length > 0 && card("By solver", bars(solvers)));
}

function showAbout() {
  const facts = (run) => el("dl", {}, Object.entries({
    File: run.path, Command: run.command, Hardware: run.hardware, Version: run.version,
    Digest: run.digest, "Data hash": run.data_hash,
  }).map(([name, value]) => [el("dt", {}, name), el("dd", {}, el("code", {}, value))]));
  refill(byId("about-cards"), card("This run", facts(data.run)), data.earlier && card("The earlier run", facts(data.earlier)));
}

function start() {
  const name = data.run.path.split("/").at(-1);
  document.title = `${name} · arcbatt report`;
  byId("heading").textContent = `${data.run.kind} · ${name}`;
  showScores();
  const taskList = new TaskList();
  if (data.earlier) showChanges(taskList);
  showMisses(taskList);
  if (data.run.calibration) showCalibration();
  showProgress();
  showTime();
  showAbout();
  refill(document.querySelector("nav"), [...document.querySelectorAll("section:not([hidden]) > h2")].map((heading) =>
    el("a", { href: `#${heading.parentNode.id}` }, heading.textContent)));
  const followLink = () => {
    const id = new URLSearchParams(location.hash.slice(1)).get("task");
    const task = data.tasks.find((each) => each.id === id);
    if (task) taskList.open(task);
  };
  addEventListener("hashchange", followLink);
  followLink();
}

start();
