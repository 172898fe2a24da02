#include "io/steps_file.hpp"

#include <algorithm>
#include <sstream>

#include "base/input_error.hpp"
#include "explain/explanation.hpp"
#include "io/json/values.hpp"
#include "io/json/writer.hpp"
#include "lang/interpreter.hpp"

namespace arcbatt::io {
namespace {

void add_traced_pair(JsonWriter& json, const arc::Task& task, const std::string& source,
                     std::size_t steps, const arc::Pair& pair) {
  std::vector<arc::Grid> grids(steps);
  explain::trace(source, task.demos, pair.input,
                 [&](std::size_t step, lang::Value value, lang::Language /*language*/) {
                   grids[step] = lang::to_grid(value);
                 });
  json.begin_object().key("input").grid(pair.input).key("output").grid(pair.output);
  json.key("grids").begin_list();
  for (const arc::Grid& grid : grids) json.grid(grid);
  json.end_list().end_object();
}

}  // namespace

const search::Candidate* solving_program(const search::Answers& answers,
                                         const arc::Solution& solution) {
  const auto agrees = [](const std::optional<arc::Grid>& output, const arc::Grid& answer) {
    return output ? *output == answer : !answer.cells.empty();
  };
  const auto found = std::ranges::find_if(answers.programs, [&](const search::Candidate& program) {
    return program.fits() && std::ranges::equal(solution, program.answers, agrees);
  });
  return found == answers.programs.end() ? nullptr : &*found;
}

std::string steps_line(const arc::Task& task, const search::Answers& answers,
                       const search::Candidate& program) {
  const explain::Explanation explanation = explain::explanation_of(program.source);
  JsonWriter json;
  json.key("task_id").text(task.id).key("program").text(program.source);
  json.key("sentences").begin_list();
  for (const std::string& sentence : explanation.sentences()) json.text(sentence);
  json.end_list().key("steps").begin_list();
  for (const explain::Step& step : explanation.steps) {
    json.begin_object().key("name").text(step.name).key("code").text(step.code);
    json.key("sentence").text(step.sentence).key("depth").integer(step.depth).end_object();
  }
  json.end_list().key("confidences").begin_list();
  for (std::size_t test = 0; test < answers.choices.size(); ++test) {
    double confidence = 0;
    for (const search::RankedAnswer& answer : answers.choices[test]) {
      const arc::Grid& grid = answers.programs[answer.candidate].answers[test];
      if (grid == program.answers[test]) confidence = answer.confidence;
    }
    json.number(confidence);
  }
  json.end_list().key("train").begin_list();
  const std::size_t steps = explanation.steps.size();
  for (const arc::Pair& demo : task.demos) add_traced_pair(json, task, program.source, steps, demo);
  json.end_list().key("test").begin_list();
  for (std::size_t test = 0; test < task.test_inputs.size(); ++test) {
    add_traced_pair(json, task, program.source, steps,
                    {task.test_inputs[test], program.answers[test]});
  }
  return json.end_list().finish();
}

StepsByTask parse_steps(const std::string& path, const std::string& text) {
  StepsByTask lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (line.empty()) continue;
    JsonValues values(path, line);
    const rapidjson::Document value = values.read();
    values.require_end();
    const bool has_id =
        value.IsObject() && value.HasMember("task_id") && value["task_id"].IsString();
    if (!has_id || !lines.emplace(value["task_id"].GetString(), line + "\n").second) {
      throw InputError(path + ": a line has no \"task_id\" of its own");
    }
  }
  return lines;
}

}  // namespace arcbatt::io
