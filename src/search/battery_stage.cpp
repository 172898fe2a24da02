#include "search/battery_stage.hpp"

#include <algorithm>
#include <utility>

#include "lang/interpreter.hpp"
#include "lang/loader.hpp"
#include "lang/parser.hpp"
#include "search/pairs.hpp"
#include "search/plausibility.hpp"
#include "search/ranking/shortlist.hpp"
#include "search/standalone.hpp"

namespace arcbatt::search {
namespace {

/// Solvers are tried a window at a time, so that a deadline keeps what the earlier windows found.
/// Under one, the windows start small and grow.
constexpr std::size_t kFirstWindow = 16;
constexpr std::size_t kLeastWindow = 256;

/// A battery's order is a ranking too, so each different answer before this one counts against it.
float battery_bits(std::size_t lines, std::size_t earlier_answers) {
  return 26.0F + 0.25F * static_cast<float>(lines) + 3.0F * static_cast<float>(earlier_answers);
}

/// Whether a program's grids may differ from those that the ascending order of sets gives.
bool needs_python(const lang::Module& module, std::uint32_t program, const arc::Task& task) {
  const lang::Origin& origin = module.origin(program);
  if (origin.source == nullptr || origin.script) return origin.source != nullptr;
  lang::Interpreter interpreter(module.graph(), {});
  const auto is_doubtful = [&](const arc::Grid& input) {
    interpreter.set_input(input, task.demos);
    return origin.is_doubtful(interpreter.run(module.program(program)).failure);
  };
  return std::ranges::any_of(task.demos, is_doubtful, &arc::Pair::input) ||
         std::ranges::any_of(task.test_inputs, is_doubtful);
}

}  // namespace

/// A solver that has not yet missed a demo of its task.
struct BatteryStage::Attempt {
  Record* record = nullptr;
  std::uint32_t solver = 0;
  std::vector<arc::Grid> answers;
};

void BatteryStage::run(std::span<Record> records, Deadline deadline) {
  std::size_t most_grids = 0;
  for (const Record& record : records) {
    const arc::Task& task = engine_.tasks()[record.task];
    most_grids = std::max(most_grids, task.demos.size() + task.test_inputs.size());
  }
  const std::size_t solvers = engine_.battery().solvers().size();
  const std::size_t full = std::max(kLeastWindow, engine_.preferred_batch() / (records.size() + 1));
  for (std::size_t window = deadline ? kFirstWindow : full;; window = std::min(2 * window, full)) {
    const auto end_of = [&](const Record& record) {
      return static_cast<std::uint32_t>(std::min(record.next_solver + window, solvers));
    };
    const bool is_late = has_passed(deadline);
    std::vector<Attempt> attempts;
    for (Record& record : records) {
      if (is_late && record.next_solver < solvers) record.findings.timed_out = true;
      if (record.findings.timed_out) continue;
      for (std::uint32_t solver = record.next_solver; solver < end_of(record); ++solver) {
        attempts.push_back({&record, solver, {}});
      }
    }
    if (attempts.empty()) return;
    for (std::uint32_t grid = 0; grid < most_grids && !attempts.empty(); ++grid) {
      try_grid(attempts, grid, deadline);
    }
    for (Attempt& attempt : attempts) keep(attempt);
    for (Record& record : records) {
      if (!record.findings.timed_out) record.next_solver = end_of(record);
    }
  }
}

void BatteryStage::try_grid(std::vector<Attempt>& attempts, std::uint32_t grid, Deadline deadline) {
  std::vector<engine::Evaluation> batch;
  std::vector<Attempt*> owners;
  bool has_tests = false;
  for (Attempt& attempt : attempts) {
    const arc::Task& task = engine_.tasks()[attempt.record->task];
    if (grid >= task.demos.size() + task.test_inputs.size()) continue;
    has_tests = has_tests || grid >= task.demos.size();
    batch.push_back({attempt.solver, attempt.record->task, grid});
    owners.push_back(&attempt);
  }
  std::vector<engine::Score> scores;
  std::vector<arc::Grid> outputs;
  engine_.evaluate(batch, scores, has_tests ? &outputs : nullptr, deadline);
  for (std::size_t n = 0; n < batch.size(); ++n) {
    Attempt& attempt = *owners[n];
    Record& record = *attempt.record;
    ++record.findings.evaluations;
    record.seconds += scores[n].nanoseconds * 1e-9;
    const bool is_late = scores[n].outcome == engine::Outcome::kTimedOut;
    record.findings.timed_out = record.findings.timed_out || is_late;
    if (grid >= engine_.tasks()[record.task].demos.size() && !is_late) {
      attempt.answers.push_back(arc::is_picture(outputs[n]) ? std::move(outputs[n]) : arc::Grid());
    } else if (scores[n].outcome != engine::Outcome::kRight) {
      attempt.record = nullptr;
    }
  }
  std::erase_if(attempts, [](const Attempt& attempt) { return attempt.record == nullptr; });
}

void BatteryStage::keep(Attempt& attempt) {
  Candidates& candidates = attempt.record->findings.candidates;
  const auto& answers = attempt.answers;
  if (!answers.empty() && std::ranges::none_of(answers, arc::is_picture)) return;
  if (std::ranges::find(candidates, answers, &Candidate::answers) != candidates.end()) return;
  const engine::Solver& solver = engine_.battery().solvers()[attempt.solver];
  const lang::Origin& origin = engine_.battery().module().origin(solver.program);
  Candidate candidate;
  std::size_t lines = 0;
  if (origin.script) {
    candidate.source = lang::python::standalone_text(*origin.source, origin.line);
    lines = std::ranges::count(candidate.source, '\n');
  } else {
    const lang::File& file = file_of(solver);
    const auto line_of = [](const lang::Function& one) { return static_cast<int>(one.name.line); };
    const lang::Function& function = *std::ranges::find(file.functions, solver.line, line_of);
    candidate.source = standalone_source(file, function);
    lines = function.assignments.size() + 1;
  }
  if (needs_python(engine_.battery().module(), solver.program,
                   engine_.tasks()[attempt.record->task])) {
    candidate.source = lang::with_python_order(candidate.source);
  }
  candidate.stage = Stage::kBattery;
  candidate.bits =
      battery_bits(lines, std::ranges::count(candidates, Stage::kBattery, &Candidate::stage));
  const Problem problem = problem_of(engine_.tasks()[attempt.record->task]);
  candidate.bits += static_cast<float>(implausibility(problem, answers));
  candidate.cells_right = 1;
  candidate.answers = std::move(attempt.answers);
  add_candidate(candidates, std::move(candidate));
  if (!problem.is_searchable()) return;
  // The battery's own evaluations are all that this round counts.
  const std::function<void()> no_tick;
  Budget uncounted(0, {}, no_tick);
  candidates = Shortlist(problem, candidates, stages_).ranked(0, uncounted);
}

const lang::File& BatteryStage::file_of(const engine::Solver& solver) {
  const auto [place, is_new] = files_.try_emplace(solver.path);
  if (is_new) {
    place->second =
        engine::parse_source(*std::ranges::find(sources_, solver.path, &engine::SourceFile::path));
  }
  return place->second;
}

}  // namespace arcbatt::search
