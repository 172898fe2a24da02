
// The list of tasks, of which only the rows in view exist, and the chosen task.

const ROW_HEIGHT = 52; // As in the style sheet.

/** A word for a task's result, and its tone. */
function statusOf(result) {
  if (result.solved) return result.known > 0 ? ["right", "good"] : ["fits", "good"];
  if (result.right > 0) return ["partly right", "doubt"];
  if (result.outcome === "fitted") return ["fits, wrong", "bad"];
  return result.outcome === "unfitted" ? ["unsolved", "plain"] : [result.outcome.replace("_", " "), "doubt"];
}

function pill(result) {
  const [word, tone] = statusOf(result);
  return el(`span.pill.${tone}`, {}, word);
}

const programOf = (user) => data.programs[user?.program];
const missText = (miss) => `${number(miss.wrong)} of ${counted(miss.cells, "cell")} wrong`;
const pairName = (task, n) => (n < task.demos ? `Demo ${n + 1}` : `Test ${n - task.demos + 1}`);
/** Whether its one program is no answer of the run's, but the solver that came nearest. */
const hasStandIn = (task) => data.run.kind === "run" && task.outcome !== "fitted";

/** A row of [caption, grid] entries; one with a third grid shows its difference from that. */
function gridRow(entries, size, side) {
  return el("div.grids", {}, entries.filter(([, grid]) => grid).map(([caption, grid, against]) => {
    const shape = against ? "" : ` ${grid.height}×${grid.width}`;
    // An output of another shape may be far larger than the task's own grids.
    return figure(caption + shape, grid, Math.min(size, cellSize([grid], side, size)), against);
  }));
}

/** An output, and its difference if it is wrong in the right shape. */
function outputEntries(caption, text, expected) {
  const grid = gridOf(text);
  const differs = sameShape(grid, expected) && grid.cells !== expected.cells;
  return differs ? [[caption, grid], ["difference", grid, expected]] : [[caption, grid]];
}

function verdict(why, expected) {
  if (why) return el("span.bad", {}, why);
  return expected ? el("span.good", {}, "right") : el("span.plain", {}, "the right output is unknown");
}

function answerVerdict(answers, expected) {
  const right = answers.find((answer) => answer.grid === expected);
  if (right) return el("span.good", {}, answers.length > 1 ? `attempt ${right.attempt} is right` : "right");
  return verdict(expected && (answers.length > 1 ? "both attempts are wrong" : "the answer is wrong"), expected);
}

/** A demo with the chosen program's output, or a test with the run's answers. */
function pairView(task, n, replay, size, side) {
  const pair = task.pairs[n] ?? {};
  const expected = gridOf(pair.expected);
  const output = replay?.outputs[n];
  const answers = task.answers.filter((answer) => answer.test === n - task.demos);
  let entries = [["input", gridOf(pair.input)], ["expected", expected]];
  let remark = null;
  let confidences = null;
  if (answers.length > 0) {
    remark = task.pairs.length > 0 && answerVerdict(answers, pair.expected);
    const chances = answers.filter((answer) => answer.confidence).map((answer) => answer.confidence);
    if (chances.length > 0) confidences = el("p.note.confidence", {}, `Confidence: ${chances.join(" and ")}`);
    const caption = (answer) => (answers.length > 1 ? `attempt ${answer.attempt}` : "answer");
    const shown = answers.map((answer) => outputEntries(caption(answer), answer.grid, expected));
    if (shown.flat().length <= 2) entries = entries.concat(shown.flat());
    else entries = [...entries, ...shown[0], null, ...shown[1]];
  } else if (output) {
    remark = verdict(output.why, expected);
    entries = entries.concat(outputEntries("output", output.grid, expected));
  }
  const cut = entries.includes(null) ? entries.indexOf(null) : entries.length;
  return el("div.pair", {}, el("h4", {}, pairName(task, n), remark), confidences,
    gridRow(entries.slice(0, cut), size, side), gridRow(entries.slice(cut + 1), size, side));
}

function usesOf(task, replay) {
  if (hasStandIn(task)) return "nearest solver";
  const uses = task.answers.filter((answer) => answer.program === replay.program);
  const words = uses.map((use) => `attempt ${use.attempt}${task.tests > 1 ? ` of test ${use.test + 1}` : ""}`);
  return words.join(", ") || "best program";
}

/** With `hasSteps`, the comments that the steps would repeat are left out. */
function programView(title, program, hasSteps = false) {
  const source = hasSteps ? program.source.replace(/^ +# (?!From |Sets iterate ).*\n/gm, "") : program.source;
  const remark = el("span.plain", {}, `${program.name} · ${program.origin}`);
  return [el("h4", {}, title[0].toUpperCase() + title.slice(1), remark), listing(source)];
}

/** Each step's sentence beside its value. */
function stepsView(task, replay) {
  if (!(replay.steps?.length > 0)) return null;
  const words = (sentence) => sentence.split("`").map((part, n) => (n % 2 === 1 ? el("code", {}, part) : part));
  const picture = (step) => {
    const grid = gridOf(step.grid);
    return grid ? figure(step.summary, grid, cellSize([grid], 130, 12)) : el("span.plain", {}, step.summary);
  };
  return [el("h4", {}, "Steps", el("span.plain", {}, `on ${pairName(task, replay.traced).toLowerCase()}`)),
    el("ol.steps", {}, replay.steps.map((step) =>
      el("li", { style: `margin-left: ${18 * step.depth}px` }, el("p", {}, words(step.sentence)), picture(step))))];
}

/** That every test input has its right answer among the attempts, if they are independent. */
function chanceOf(task) {
  if (task.answers[0]?.chance === undefined) return undefined;
  const chances = Array.from({ length: task.tests }, (_, test) =>
    sum(task.answers.filter((answer) => answer.test === test).map((answer) => answer.chance)));
  return chances.reduce((a, b) => a * b, 1);
}

function earlierView(task, size, side) {
  const { earlier } = task;
  const program = programOf(earlier);
  const answers = earlier.answers.filter((answer) =>
    !task.answers.some((own) => own.test === answer.test && own.grid === answer.grid));
  return [
    program && program.source !== programOf(task.replays[0])?.source && programView("earlier", program),
    answers.map((answer) => {
      const expected = gridOf(task.pairs[task.demos + answer.test]?.expected);
      return el("div.pair", {}, el("h4", {}, `Earlier answer to test ${answer.test + 1}`),
        gridRow(outputEntries(`attempt ${answer.attempt}`, answer.grid, expected), size, side));
    }),
  ];
}

function showDetail(task, chosen) {
  const detail = byId("detail");
  const replay = task.replays[chosen];
  const grids = [...task.pairs.flatMap((pair) => [pair.input, pair.expected]), ...task.answers.map((each) => each.grid)];
  const side = Math.max(120, Math.min(240, (detail.clientWidth - 90) / 4));
  const size = cellSize(grids.map(gridOf), side, 14);
  const facts = [
    task.known > 0 && `${task.right} of ${counted(task.tests, "output")} right`,
    duration(task.seconds),
    task.earlier && `earlier: ${statusOf(task.earlier)[0]}, ${duration(task.earlier.seconds)}`,
  ];
  const pairs = Array.from({ length: task.demos + task.tests }, (_, n) => n)
    .filter((n) => task.pairs[n] || task.answers.some((answer) => answer.test === n - task.demos));
  byId("tip").hidden = true;
  refill(detail,
    el("div.title", {}, el("span.id", {}, task.id), pill(task), note(facts.filter(Boolean).join(" · "))),
    task.replays.length > 1 && el("div.tabs", {}, task.replays.map((each, n) =>
      el("button.cut", { "aria-pressed": n === chosen, click: () => showDetail(task, n) }, `Program of ${usesOf(task, each)}`))),
    el("div.columns", {},
      el("div.pairs", {}, pairs.map((n) => pairView(task, n, replay, size, side))),
      el("div.programs", {},
        replay ? programView(usesOf(task, replay), programOf(replay), data.run.kind === "solve" && replay.steps?.length > 0)
          : note("No solver gave an output."),
        replay && stepsView(task, replay),
        task.earlier && earlierView(task, size, side))));
}

class TaskList {
  constructor() {
    this.list = byId("list");
    this.rows = new Map();
    this.filters = new Map([["all", () => true]]);
    for (const word of ["right", "fits", "partly right", "fits, wrong", "timed out", "unsolved"]) {
      this.filters.set(word, (task) => statusOf(task)[0] === word);
    }
    for (const [word, positions] of Object.entries(data.changes ?? {})) {
      const members = new Set(positions.map((position) => data.tasks[position]));
      this.filters.set(word, (task) => members.has(task));
    }
    for (const [word, keeps] of this.filters) if (!data.tasks.some(keeps)) this.filters.delete(word);
    this.filter = "all";
    this.orders = new Map([
      ["By ID", () => 0],
      ["Nearest miss first", (task) => (task.miss ? task.miss.wrong / task.miss.cells : 2)],
      ["Slowest first", (task) => -task.seconds],
    ]);
    if (data.tasks.some((task) => chanceOf(task) !== undefined)) {
      this.orders.set("Surest first", (task) => -(chanceOf(task) ?? 0));
    }
    refill(byId("order"), [...this.orders.keys()].map((name) => el("option", {}, name)));
    refill(byId("filters"), [...this.filters.keys()].map((word) =>
      el("button", { click: () => this.narrow(word) }, word, el("span"))));
    for (const id of ["search", "order"]) byId(id).addEventListener("input", () => this.narrow());
    this.list.addEventListener("scroll", () => this.drawRows());
    this.list.addEventListener("keydown", (event) => this.move(event));
    this.narrow();
    new ResizeObserver(() => this.drawRows()).observe(this.list);
  }

  matching(query) {
    const has = (text) => text.toLowerCase().includes(query);
    const programs = data.programs.map((program) => has(program.name) || has(program.source));
    return data.tasks.filter((task) =>
      has(task.id) || (!hasStandIn(task) && task.replays.some((replay) => programs[replay.program])));
  }

  narrow(filter = this.filter) {
    this.filter = filter;
    const matches = this.matching(byId("search").value.trim().toLowerCase());
    [...this.filters].forEach(([word, keeps], n) => {
      const button = byId("filters").children[n];
      button.setAttribute("aria-pressed", word === filter);
      button.lastChild.textContent = number(matches.filter(keeps).length);
    });
    const key = this.orders.get(byId("order").value);
    this.shown = matches.filter(this.filters.get(filter)).sort((a, b) => key(a) - key(b));
    this.rows.clear();
    refill(byId("rows"), this.shown.length === 0 && note("No task matches."));
    byId("rows").style.height = `${this.shown.length * ROW_HEIGHT}px`;
    this.list.scrollTop = 0;
    this.choose(this.shown[0]);
  }

  makeRow(n) {
    const task = this.shown[n];
    const [pair] = task.pairs;
    const program = !hasStandIn(task) && programOf(task.replays[0]);
    const maker = program && (data.run.kind === "run" ? program.name : program.origin);
    const remark = task.miss ? missText(task.miss) : [task.answers[0]?.confidence, maker, duration(task.seconds)].filter(Boolean).join(" · ");
    return el("div.row", { role: "option", id: `row-${n}`, style: `top: ${n * ROW_HEIGHT}px`, click: () => this.choose(task) },
      pair && el("div.thumbs", {}, thumbnail(gridOf(pair.input)), thumbnail(gridOf(pair.expected))),
      el("div.words", {}, el("div.id.cut", { title: task.id }, task.id), el("div.note.cut", {}, remark)),
      pill(task));
  }

  drawRows() {
    const first = Math.max(0, Math.floor(this.list.scrollTop / ROW_HEIGHT) - 4);
    const end = Math.min(this.shown.length, first + Math.ceil(this.list.clientHeight / ROW_HEIGHT) + 9);
    for (const [n, row] of this.rows) {
      if (n >= first && n < end) continue;
      row.remove();
      this.rows.delete(n);
    }
    for (let n = first; n < end; ++n) {
      if (!this.rows.has(n)) this.rows.set(n, byId("rows").appendChild(this.makeRow(n)));
      this.rows.get(n).setAttribute("aria-selected", this.shown[n] === this.chosen);
    }
  }

  choose(task, replay = 0) {
    this.chosen = task;
    if (task) {
      const n = this.shown.indexOf(task);
      const [highest, lowest] = [n * ROW_HEIGHT, (n + 1) * ROW_HEIGHT - this.list.clientHeight];
      this.list.scrollTop = Math.min(highest, Math.max(lowest, this.list.scrollTop));
      this.list.setAttribute("aria-activedescendant", `row-${n}`);
      showDetail(task, replay);
      byId("detail").scrollTop = 0;
    } else {
      refill(byId("detail"));
    }
    this.drawRows();
  }

  move(event) {
    const at = this.shown.indexOf(this.chosen);
    const targets = { ArrowDown: at + 1, ArrowUp: at - 1, PageDown: at + 10, PageUp: at - 10, Home: 0, End: Infinity };
    if (!(event.key in targets)) return;
    event.preventDefault();
    this.choose(this.shown[Math.max(0, Math.min(this.shown.length - 1, targets[event.key]))]);
  }

  /** Brings a task into view, whatever the filters were. */
  open(task, replay = 0) {
    if (!this.shown.includes(task)) {
      byId("search").value = "";
      this.narrow("all");
    }
    this.choose(task, replay);
    byId("tasks").scrollIntoView({ block: "nearest" });
  }
}
