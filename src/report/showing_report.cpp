#include <algorithm>

#include "base/printable.hpp"
#include "base/text.hpp"
#include "report/showing.hpp"

namespace arcbatt::report {
namespace {

constexpr std::size_t kIndent = 2;

std::string title_of(const TaskPair& exercise) {
  return (exercise.is_demo ? "Demo " : "Test ") + std::to_string(exercise.number);
}

const char* verdict_of(const TaskPair& exercise, const Output& output) {
  if (!output.objection.empty()) return output.grid.cells.empty() ? "failed" : "wrong";
  return exercise.expected == nullptr ? "unknown" : "right";
}

std::string verdict_text(const Terminal& terminal, const TaskPair& exercise, const Output& output) {
  if (!output.objection.empty()) {
    return styled(terminal, Tone::kBad, verdict_of(exercise, output)) + ": " + output.objection;
  }
  if (exercise.expected == nullptr) return "answered; the right output is unknown";
  return styled(terminal, Tone::kGood, "right");
}

/// `output` is null without a solver.
std::string exercise_text(const Terminal& terminal, const TaskPair& exercise,
                          const Output* output) {
  std::vector<Drawing> drawings;
  const auto add = [&](const char* role, const arc::Grid& grid, const arc::Grid* expected) {
    drawings.push_back({role + shape_text(grid), grid, expected});
  };
  add("input ", *exercise.input, nullptr);
  if (exercise.expected != nullptr) {
    add(output == nullptr ? "output " : "expected ", *exercise.expected, nullptr);
  }
  std::string text = "\n" + styled(terminal, Tone::kStrong, title_of(exercise));
  if (output != nullptr) {
    text += ": " + verdict_text(terminal, exercise, *output);
    if (!output->grid.cells.empty()) add("output ", output->grid, exercise.expected);
  }
  return text + "\n" + draw(terminal, drawings, kIndent);
}

std::string step_text(const Terminal& terminal, const TraceStep& step, const TaskPair& exercise,
                      std::size_t digits) {
  const std::string number = std::to_string(step.line);
  const std::string margin(kIndent + digits + 2, ' ');
  const bool is_result = step.name == "return";
  std::string code = step.name.empty() ? "... " : step.name + (is_result ? " " : " = ");
  code = printable(code + step.expression);
  std::string text(kIndent + digits - number.size(), ' ');
  text += styled(terminal, Tone::kFaint, number) + "  " + styled(terminal, Tone::kStrong, code);
  if (!step.is_used) text += styled(terminal, Tone::kFaint, "  # unused, so a run skips it");
  text += "\n" + margin;
  if (!step.sentence.empty()) text += printable(step.sentence) + "\n" + margin;
  if (!step.failure.empty()) {
    return text + styled(terminal, Tone::kBad, "fails") + ": " + printable(step.failure) + "\n";
  }
  std::vector<Drawing> drawings = step.value.drawings;
  if (is_result && step.value.summary.starts_with("grid") && !drawings.empty()) {
    drawings[0].expected = exercise.expected;
  }
  return text + step.value.summary + "\n" + draw(terminal, drawings, margin.size());
}

std::string trace_text(const Terminal& terminal, const std::vector<TraceStep>& steps,
                       const TaskPair& exercise) {
  std::uint32_t last_line = 0;
  for (const TraceStep& step : steps) last_line = std::max(last_line, step.line);
  std::string text = "\n";
  text += styled(terminal, Tone::kStrong, "Trace of " + lower_case(title_of(exercise))) + "\n";
  for (const TraceStep& step : steps) {
    text += step_text(terminal, step, exercise, std::to_string(last_line).size());
  }
  return text;
}

std::string tally_text(const Showing& showing, const Performance& performance) {
  std::size_t right[2] = {};
  std::size_t known[2] = {};
  for (std::size_t n = 0; n < showing.exercises.size(); ++n) {
    const TaskPair& exercise = showing.exercises[n];
    if (exercise.expected == nullptr) continue;
    known[exercise.is_demo ? 0 : 1] += 1;
    right[exercise.is_demo ? 0 : 1] += performance.outputs[n].objection.empty() ? 1 : 0;
  }
  std::string text = with_commas(right[0]) + " of " + count_of(known[0], "demo");
  if (known[1] > 0) {
    text += " and " + with_commas(right[1]) + " of " + count_of(known[1], "test");
  }
  return text + " right";
}

std::string performance_text(const Terminal& terminal, const Showing& showing,
                             const Performance& performance) {
  const engine::Solver& solver = *performance.solver;
  const std::string name = printable(solver.name);
  std::string text = styled(terminal, Tone::kStrong, "Solver " + name) + " (" +
                     printable(solver.path) + ":" + std::to_string(solver.line) + ")";
  if (performance.is_stand_in) text += ", the nearest, as none is the task's own";
  text += "\n";
  for (const std::size_t n : showing.shown) {
    text += exercise_text(terminal, showing.exercises[n], &performance.outputs[n]);
  }
  for (const std::size_t n : showing.shown) {
    if (performance.traces[n].empty()) continue;
    text += trace_text(terminal, performance.traces[n], showing.exercises[n]);
  }
  return text + "\n" + name + " gets " + tally_text(showing, performance) + "\n";
}

void add_grid(io::JsonWriter& json, const char* key, const arc::Grid* grid) {
  if (grid != nullptr && !grid->cells.empty()) json.key(key).grid(*grid);
}

void begin_exercise(io::JsonWriter& json, const TaskPair& exercise) {
  json.begin_object().key("kind").text(exercise.is_demo ? "demo" : "test");
  json.key("number").count(exercise.number);
}

void add_trace(io::JsonWriter& json, const std::vector<TraceStep>& steps) {
  if (steps.empty()) return;
  json.key("trace").begin_list();
  for (const TraceStep& step : steps) {
    json.begin_object().key("line").count(step.line).key("name").text(printable(step.name));
    json.key("expression").text(printable(step.expression)).key("used").flag(step.is_used);
    if (!step.sentence.empty()) json.key("sentence").text(printable(step.sentence));
    if (step.failure.empty()) {
      json.key("summary").text(step.value.summary);
      if (!step.value.literal.empty()) json.key("value").text(step.value.literal);
    } else {
      json.key("why").text(printable(step.failure));
    }
    json.end_object();
  }
  json.end_list();
}

void add_performance(io::JsonWriter& json, const Showing& showing, const Performance& performance) {
  const engine::Solver& solver = *performance.solver;
  json.begin_object().key("name").text(printable(solver.name));
  json.key("path").text(printable(solver.path)).key("line").count(solver.line);
  json.key("pairs").begin_list();
  for (const std::size_t n : showing.shown) {
    const Output& output = performance.outputs[n];
    begin_exercise(json, showing.exercises[n]);
    json.key("verdict").text(verdict_of(showing.exercises[n], output));
    if (!output.objection.empty()) json.key("why").text(output.objection);
    add_grid(json, "output", &output.grid);
    add_trace(json, performance.traces[n]);
    json.end_object();
  }
  json.end_list().end_object();
}

}  // namespace

std::string showing_text(const Showing& showing, const Terminal& terminal) {
  const arc::Task& task = *showing.task;
  std::string text = styled(terminal, Tone::kStrong, "Task " + printable(task.id)) + ": " +
                     count_of(task.demos.size(), "demo") + ", " +
                     count_of(task.test_inputs.size(), "test") + "\n";
  if (showing.performances.empty()) {
    for (const std::size_t n : showing.shown) {
      text += exercise_text(terminal, showing.exercises[n], nullptr);
    }
  }
  for (const Performance& performance : showing.performances) {
    if (&performance != showing.performances.data()) text += "\n";
    text += performance_text(terminal, showing, performance);
  }
  return text;
}

void add_showing(io::JsonWriter& json, const Showing& showing) {
  json.begin_object().key("id").text(showing.task->id).key("pairs").begin_list();
  for (const std::size_t n : showing.shown) {
    begin_exercise(json, showing.exercises[n]);
    add_grid(json, "input", showing.exercises[n].input);
    add_grid(json, "output", showing.exercises[n].expected);
    json.end_object();
  }
  json.end_list().key("solvers").begin_list();
  for (const Performance& performance : showing.performances) {
    add_performance(json, showing, performance);
  }
  json.end_list().end_object();
}

}  // namespace arcbatt::report
