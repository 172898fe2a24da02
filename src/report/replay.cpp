#include "report/replay.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace arcbatt::report {
namespace {

using std::size_t;

/// It bounds the solvers to compile when there are few tasks.
constexpr size_t kMostMissesOfTask = 2000;

std::span<const io::StoredAttempt> candidates_of(const io::StoredRun& run, size_t task) {
  const io::StoredTask& stored = run.results[task];
  if (!stored.programs.empty()) return stored.programs;
  // With the matrix on record, the first is known to be the nearest.
  const size_t most = run.has_matrix ? 1 : kMostMissesOfTask;
  return std::span(stored.misses).first(std::min(stored.misses.size(), most));
}

/// Each is named by its row.
std::vector<engine::SourceFile> sources_of(const io::StoredRun& run) {
  std::set<size_t> wanted;
  for (size_t task = 0; task < run.tasks.size(); ++task) {
    for (const io::StoredAttempt& each : candidates_of(run, task)) wanted.insert(each.program);
  }
  std::vector<engine::SourceFile> sources;
  sources.reserve(wanted.size());
  for (const size_t row : wanted)
    sources.push_back({std::to_string(row), run.programs[row].source, true});
  return sources;
}

engine::Options on_the_cpu() {
  engine::Options options;
  options.device = engine::DeviceChoice::kCpu;
  return options;
}

/// A solver's stored text lacks its file's other names, and its run may have had other budgets.
bool agrees(const io::StoredTask& task, const Replay& replay) {
  size_t right = 0;
  for (size_t n = 0; n < task.demos; ++n) right += replay.outputs[n].objection.empty() ? 1 : 0;
  const size_t recorded = replay.attempt.demos_right;
  // An attempt may have stopped at its first wrong demo.
  if (right < recorded || (right == task.demos && recorded != task.demos)) return false;
  return std::ranges::all_of(task.answers, [&](const io::StoredAnswer& answer) {
    return answer.program != replay.attempt.program ||
           answer.grid == replay.outputs[task.demos + answer.test].grid;
  });
}

std::optional<Miss> miss_of(const std::vector<Replay>& replays,
                            std::span<const TaskPair> exercises) {
  std::optional<Miss> best;
  size_t to_beat = 0;
  for (const TaskPair& exercise : exercises) {
    if (exercise.expected != nullptr) to_beat += wrong_cells(*exercise.input, *exercise.expected);
  }
  for (size_t n = 0; n < replays.size(); ++n) {
    Miss miss{.replay = n};
    for (size_t at = 0; at < replays[n].outputs.size(); ++at) {
      const arc::Grid* expected = exercises[at].expected;
      if (expected == nullptr) continue;
      if (miss.wrong == 0) miss.exercise = at;
      miss.wrong += wrong_cells(replays[n].outputs[at].grid, *expected);
      miss.cells += expected->cells.size();
    }
    if (miss.wrong == 0 || miss.wrong >= to_beat) continue;
    best = miss;
    to_beat = miss.wrong;
  }
  return best;
}

class Replayer {
 public:
  explicit Replayer(const io::StoredRun& run)
      : run_(run), battery_(sources_of(run)), engine_(battery_, run.tasks, on_the_cpu()) {
    for (std::uint32_t n = 0; n < battery_.solvers().size(); ++n) {
      solvers_[std::stoull(battery_.solvers()[n].path)] = n;
    }
  }

  TaskReplays replay(std::uint32_t task) {
    const io::StoredTask& stored = run_.results[task];
    const std::vector<TaskPair> exercises = pairs_of(run_.tasks[task], run_.solutions[task]);
    TaskReplays result;
    for (const io::StoredAttempt& attempt : chosen(task)) {
      Replay& replay = result.replays.emplace_back(Replay{attempt, {}});
      const auto solver = solvers_.find(attempt.program);
      if (solver == solvers_.end()) continue;
      replay.outputs = play(engine_, solver->second, task, exercises);
      if (!agrees(stored, replay)) replay.outputs.clear();
    }
    if (!is_solved(stored)) result.miss = miss_of(result.replays, exercises);
    return result;
  }

 private:
  std::span<const io::StoredAttempt> chosen(std::uint32_t task) {
    const std::span<const io::StoredAttempt> candidates = candidates_of(run_, task);
    if (!run_.results[task].programs.empty()) return candidates;
    std::vector<std::uint32_t> solvers;
    std::map<std::uint32_t, const io::StoredAttempt*> attempts;
    for (const io::StoredAttempt& attempt : candidates) {
      const auto solver = solvers_.find(attempt.program);
      if (solver == solvers_.end()) continue;
      solvers.push_back(solver->second);
      attempts[solver->second] = &attempt;
    }
    if (solvers.empty()) return {};
    return {attempts[nearest_solver(engine_, solvers, task)], 1};
  }

  const io::StoredRun& run_;
  engine::Battery battery_;
  engine::Engine engine_;
  std::map<size_t, std::uint32_t> solvers_;  ///< By row, for the programs that compile.
};

}  // namespace

bool is_solved(const io::StoredTask& task) {
  return task.score.known == 0 ? task.outcome == "fitted" : task.score.right == task.score.known;
}

std::vector<TaskReplays> replay(const io::StoredRun& run) {
  std::vector<TaskReplays> tasks(run.tasks.size());
  if (run.has_grids) {
    Replayer replayer(run);
    for (std::uint32_t task = 0; task < tasks.size(); ++task) tasks[task] = replayer.replay(task);
    return tasks;
  }
  for (size_t task = 0; task < tasks.size(); ++task) {
    for (const io::StoredAttempt& attempt : run.results[task].programs) {
      tasks[task].replays.push_back({attempt, {}});
    }
  }
  return tasks;
}

std::vector<size_t> nearest_misses(const std::vector<TaskReplays>& tasks) {
  std::vector<std::pair<double, size_t>> ranked;
  for (size_t task = 0; task < tasks.size(); ++task) {
    if (const auto& miss = tasks[task].miss) ranked.emplace_back(miss->share(), task);
  }
  std::ranges::sort(ranked);
  std::vector<size_t> order;
  order.reserve(ranked.size());
  for (const auto& [share, task] : ranked) order.push_back(task);
  return order;
}

}  // namespace arcbatt::report
