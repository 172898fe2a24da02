#include "search/library/rescoring.hpp"

#include "engine/trials.hpp"
#include "lang/loader.hpp"

namespace arcbatt::search {
namespace {

/// Without the line, which is one of the stored text and not of the user's file.
std::string cause_of(const engine::Fault& fault) {
  if (fault == engine::Fault{}) return "the result is not a grid";
  const std::string primitive = engine::primitive_name(fault);
  return primitive + (primitive.empty() ? "" : ": ") + engine::reason_text(fault);
}

void add_differs(engine::Differs& differs, const arc::Task& task, std::span<const arc::Grid> grids,
                 Rescored& result) {
  for (const std::string& name : differs.names()) result.differs.push_back({name});
  std::vector<std::uint16_t> scores(result.differs.size());
  for (std::size_t demo = 0; demo < task.demos.size(); ++demo) {
    differs.score(task, demo, grids[demo], scores);
    for (std::size_t n = 0; n < scores.size(); ++n) result.differs[n].score += scores[n];
  }
}

}  // namespace

Rescored rescore(const arc::Task& task, const std::string& source, engine::Differs& differs) {
  const engine::SourceFile file{"source", source + "\n" + std::string(lang::kAscendingNote)};
  const engine::Battery battery({&file, 1});
  Rescored result;
  if (!battery.rejections().empty()) {
    result.rejection = battery.rejections().front().message;
  } else if (battery.solvers().size() != 1 || battery.solvers().front().name != "solve") {
    result.rejection = "the source is not one function named `solve`";
  }
  if (!result.rejection.empty()) return result;

  engine::Options options;
  options.executor = engine::Executor::kInterpreter;
  engine::Engine engine(battery, {&task, 1}, options);
  std::vector<engine::Evaluation> batch(task.demos.size() + task.test_inputs.size());
  for (std::uint32_t grid = 0; grid < batch.size(); ++grid) batch[grid].grid = grid;
  std::vector<engine::Score> scores;
  std::vector<arc::Grid> grids;
  engine.evaluate(batch, scores, &grids);

  engine::Trials trials(engine);
  trials.set_task(task);
  for (std::uint32_t grid = 0; grid < batch.size(); ++grid) {
    if (!grids[grid].cells.empty()) {
      const engine::Trials::Result graded = trials.grade(grid, grids[grid]);
      result.marks.add(graded.grade, graded.fingerprint);
      continue;
    }
    result.marks.add(0, 0);
    if (grid < task.demos.size() && result.fault.empty()) {
      result.fault.append("demo ").append(std::to_string(grid + 1)).append(": ");
      result.fault += cause_of(scores[grid].fault);
    }
  }
  if (!differs.names().empty()) add_differs(differs, task, grids, result);
  return result;
}

}  // namespace arcbatt::search
