#include "engine/attempts.hpp"

#include <algorithm>
#include <chrono>
#include <tuple>

#include "engine/differs.hpp"

namespace arcbatt::engine {
namespace {

/// Solvers are tried a window at a time. It starts small, as what runs after a task's first fit
/// is wasted, and grows, as the solvers in one window share what they compute.
constexpr std::size_t kFirstWindow = 16;
constexpr std::size_t kMostEvaluationsInBatch = std::size_t{1} << 20;

/// Tries one window of the battery on the tasks that are still open, grid by grid.
class Window {
 public:
  Window(Engine& engine, const AttemptOptions& options, Deadline deadline)
      : engine_(engine),
        options_(options),
        deadline_(deadline),
        differs_(options.differs == nullptr ? 0 : options.differs->names().size()) {}

  void run(std::span<TaskRecord* const> open, std::uint32_t first_solver, std::size_t solvers) {
    solvers_ = solvers;
    attempts_.clear();
    std::size_t most_demos = 0;
    for (TaskRecord* const record : open) {
      const std::size_t demos = task_of(*record).demos.size();
      most_demos = std::max(most_demos, demos);
      if (options_.all) record->matrix.resize(record->matrix.size() + solvers * demos);
      record->differ_scores.resize(record->matrix.size() * differs_);
      for (std::uint32_t n = 0; n < solvers; ++n) {
        attempts_.push_back(
            {record, {.solver = first_solver + n, .fault = {}, .outcome = Outcome::kRight}, {}});
      }
    }
    // With `all` no attempt stops early, so every demo can go in one batch.
    const std::size_t stride = options_.all ? most_demos : 1;
    for (std::size_t demo = 0; demo < most_demos; demo += stride) try_demos(demo, demo + stride);
    answer_tests();
    for (Attempt& attempt : attempts_) commit(attempt);
  }

 private:
  struct Attempt {
    TaskRecord* task;
    AttemptRecord record;  ///< Its outcome is `kRight` until something goes badly.
    std::vector<arc::Grid> answers;
  };

  [[nodiscard]] const arc::Task& task_of(const TaskRecord& record) const {
    return engine_.tasks()[record.task];
  }

  [[nodiscard]] std::size_t cell_of(const Attempt& attempt, std::uint32_t demo) const {
    return (attempt.record.solver - options_.first_solver) * task_of(*attempt.task).demos.size() +
           demo;
  }

  /// Evaluates the attempts that are `wanted` on `grids(task)`, a half-open range.
  template <class Grids, class Wanted>
  void evaluate(Grids grids, Wanted wanted, std::vector<arc::Grid>* outputs) {
    batch_.clear();
    owners_.clear();
    for (std::size_t start = 0; start < attempts_.size(); start += solvers_) {
      const TaskRecord& task = *attempts_[start].task;
      const auto [first, end] = grids(task_of(task));
      for (auto grid = static_cast<std::uint32_t>(first); grid < end; ++grid) {
        for (Attempt& attempt : std::span(attempts_).subspan(start, solvers_)) {
          if (!wanted(attempt.record)) continue;
          batch_.push_back({attempt.record.solver, task.task, grid});
          owners_.push_back(&attempt);
        }
      }
    }
    engine_.evaluate(batch_, scores_, outputs, deadline_, options_.all);
    for (std::size_t n = 0; n < scores_.size(); ++n) {
      owners_[n]->record.seconds += static_cast<float>(scores_[n].nanoseconds) * 1e-9F;
      owners_[n]->task->seconds += scores_[n].nanoseconds * 1e-9;
    }
  }

  static void stop(AttemptRecord& record, std::uint32_t grid, Outcome outcome, Fault fault) {
    if (record.outcome != Outcome::kRight) return;
    record.outcome = outcome;
    record.stopped_at = grid;
    record.fault = fault;
  }

  void try_demos(std::size_t first, std::size_t end) {
    evaluate(
        [&](const arc::Task& task) { return std::pair(first, std::min(end, task.demos.size())); },
        [&](const AttemptRecord& record) { return record.outcome == Outcome::kRight; },
        differs_ == 0 ? nullptr : &outputs_);
    for (std::size_t n = 0; n < scores_.size(); ++n) {
      const Score& score = scores_[n];
      AttemptRecord& record = owners_[n]->record;
      ++record.evaluations;
      if (score.outcome == Outcome::kRight) {
        ++record.demos_right;
      } else {
        stop(record, batch_[n].grid, score.outcome, score.fault);
      }
      if (options_.all) keep_in_matrix(*owners_[n], batch_[n].grid, score);
      if (options_.all && differs_ != 0) ask_differs(*owners_[n], batch_[n].grid, outputs_[n]);
    }
  }

  void ask_differs(Attempt& attempt, std::uint32_t demo, const arc::Grid& output) const {
    const arc::Task& task = task_of(*attempt.task);
    const std::size_t cell = cell_of(attempt, demo);
    options_.differs->score(
        task, demo, output,
        std::span(attempt.task->differ_scores).subspan(cell * differs_, differs_));
  }

  void keep_in_matrix(Attempt& attempt, std::uint32_t demo, const Score& score) const {
    const std::vector<arc::Pair>& demos = task_of(*attempt.task).demos;
    const float share =
        static_cast<float>(score.cells_right) / static_cast<float>(demos[demo].output.cells.size());
    attempt.task->matrix[cell_of(attempt, demo)] = {share, score.outcome};
    attempt.task->timed_out = attempt.task->timed_out || score.outcome == Outcome::kTimedOut;
    attempt.record.cells_right += share;
    if (demo + 1 == demos.size()) attempt.record.cells_right /= static_cast<float>(demos.size());
  }

  void answer_tests() {
    const auto tests = [](const arc::Task& task) {
      return std::pair(task.demos.size(), task.demos.size() + task.test_inputs.size());
    };
    evaluate(
        tests, [](const AttemptRecord& record) { return record.outcome == Outcome::kRight; },
        &outputs_);
    for (std::size_t n = 0; n < scores_.size(); ++n) {
      AttemptRecord& record = owners_[n]->record;
      if (record.outcome != Outcome::kRight) continue;
      ++record.evaluations;
      if (arc::is_picture(outputs_[n])) {
        owners_[n]->answers.push_back(std::move(outputs_[n]));
      } else {
        const bool late = scores_[n].outcome == Outcome::kTimedOut;
        stop(record, batch_[n].grid, late ? Outcome::kTimedOut : Outcome::kNoAnswer,
             scores_[n].fault);
      }
    }
  }

  /// Records an attempt, unless a run of one solver after another would have stopped before it.
  void commit(Attempt& attempt) const {
    TaskRecord& task = *attempt.task;
    if (task.solver >= 0 && !options_.all) return;
    task.attempts.push_back(attempt.record);
    task.timed_out = task.timed_out || attempt.record.outcome == Outcome::kTimedOut;
    if (attempt.record.outcome != Outcome::kRight) return;
    if (task.solver < 0) {
      task.solver = static_cast<std::int32_t>(attempt.record.solver);
      task.answers = std::move(attempt.answers);
    } else if (task.runners_up.empty() && attempt.answers != task.answers) {
      task.runners_up = std::move(attempt.answers);
    }
  }

  Engine& engine_;
  const AttemptOptions& options_;
  Deadline deadline_;
  std::size_t differs_;
  std::size_t solvers_ = 0;
  std::vector<Attempt> attempts_;  ///< By task, then by solver.
  std::vector<Evaluation> batch_;
  std::vector<Attempt*> owners_;
  std::vector<Score> scores_;
  std::vector<arc::Grid> outputs_;
};

/// The fit, then the most demos right. Among equals a limit that was met says the most, and a
/// solver that did not apply the least.
bool tells_more(const AttemptRecord& a, const AttemptRecord& b) {
  const auto key = [](const AttemptRecord& attempt) {
    const Outcome outcome = attempt.outcome;
    return std::tuple(outcome == Outcome::kRight, attempt.demos_right, outcome != Outcome::kFailed,
                      outcome != Outcome::kWrong, ~attempt.solver);
  };
  return key(a) > key(b);
}

void keep_best(TaskRecord& record, std::size_t most) {
  std::vector<AttemptRecord>& attempts = record.attempts;
  if (attempts.size() <= most) return;
  const auto cut = attempts.begin() + static_cast<std::ptrdiff_t>(most);
  std::nth_element(attempts.begin(), cut, attempts.end(), tells_more);
  for (const AttemptRecord& attempt : std::span(cut, attempts.end())) record.left_out.add(attempt);
  attempts.erase(cut, attempts.end());
  std::ranges::sort(attempts, {}, &AttemptRecord::solver);
}

void attempt_together(Engine& engine, std::span<TaskRecord> records, const AttemptOptions& options,
                      Deadline deadline) {
  std::vector<TaskRecord*> open;
  std::size_t grids = 0;
  for (TaskRecord& record : records) {
    open.push_back(&record);
    grids += options.all ? engine.tasks()[record.task].demos.size() : 1;
  }
  const std::size_t battery = engine.battery().solvers().size();
  const std::size_t end = std::min<std::size_t>(options.end_solver, battery);
  const std::size_t most = std::max<std::size_t>(kMostEvaluationsInBatch / (grids + 1), 1);
  const std::size_t busy = engine.preferred_batch() / (grids + 1);
  std::size_t size = std::max(busy, options.all || options.first_solver > 0 ? 1024 : kFirstWindow);
  Window window(engine, options, deadline);
  for (std::size_t next = options.first_solver; next < end && !open.empty(); next += size) {
    if (next != 0 && size < 1024) size *= 2;
    // Under a deadline each solver runs to its end before the next starts, so that one which fits
    // is never cut short by a slow one after it.
    size = deadline ? 1 : std::min({size, most, end - next});
    window.run(open, static_cast<std::uint32_t>(next), size);
    if (options.most_kept != 0 && !options.all) {
      for (TaskRecord* const record : open) keep_best(*record, options.most_kept);
    }
    std::erase_if(open, [&](const TaskRecord* record) {
      return record->timed_out || (record->solver >= 0 && !options.all);
    });
  }
  for (TaskRecord* const record : open) record->is_partial = end < battery;
}

}  // namespace

std::vector<TaskRecord> attempt_tasks(Engine& engine, std::span<const std::uint32_t> tasks,
                                      const AttemptOptions& options) {
  std::vector<TaskRecord> records(tasks.size());
  for (std::size_t n = 0; n < tasks.size(); ++n) {
    records[n].task = tasks[n];
    records[n].first_solver = options.first_solver;
  }
  if (options.task_seconds <= 0) {
    attempt_together(engine, records, options, std::nullopt);
    return records;
  }
  // Beyond a year the limit cannot matter, and a time point could overflow.
  const auto allowance = std::chrono::duration_cast<std::chrono::nanoseconds>(
      std::chrono::duration<double>(std::min(options.task_seconds, 3e7)));
  for (TaskRecord& record : records) {
    attempt_together(engine, {&record, 1}, options, Clock::now() + allowance);
  }
  return records;
}

}  // namespace arcbatt::engine
