#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <variant>
#include <vector>

#include "io/results/evolve_summary.hpp"
#include "jobs/crashes.hpp"
#include "jobs/job.hpp"

namespace arcbatt::jobs {

using Bytes = std::vector<std::byte>;

/// One task's island, which only the rank that takes it on reads.
struct StoredIsland {
  std::uint32_t task = 0;
  Bytes bytes;
};

/// A job's results so far, as the writers see them.
using Results = std::variant<io::Run, io::Solve, io::Evolve>;

/// How far a job has come. A running job and the reader of its journal build it by the same calls.
/// It is empty on the other ranks than 0.
struct JobState {
  JobState() = default;
  /// Of a job that has done nothing yet. Without `battery`, a job of `run` compiles its own.
  explicit JobState(Job given, const engine::Battery* battery = nullptr);

  Job job;
  std::uint64_t runs = 0;
  double seconds = 0;          ///< When the journal was last written.
  double earlier_seconds = 0;  ///< Before the last run.
  bool is_running = false;     ///< The last run has not ended: it died, unless it still lives.
  bool is_finished = false;
  bool is_delivered = false;
  bool has_work = false;
  Crashes crashes;

  /// By task: whether `run` is through with it, or it has had the battery in the round of `solve`
  /// that is next to end.
  std::vector<bool> done;
  // Of the three results, the command's own is filled.
  io::RunResult run;
  io::SolveResult solve;
  std::uint32_t rounds_ended = 0;
  io::EvolveResult evolve;
  // The rest of the last checkpoint of `evolve`.
  Bytes evolution;
  std::vector<StoredIsland> islands;

  /// Whether the task is given work at all.
  [[nodiscard]] bool takes_part(std::uint32_t task) const;
  /// Those that take part and are not `done`.
  [[nodiscard]] std::vector<std::uint32_t> open_tasks() const;
  /// That of the last run that ended in good order.
  [[nodiscard]] io::Effort& effort();
  [[nodiscard]] io::JobProgress course() const;

  // `now` is the job's time.
  /// What `view` is given lasts only for that call.
  void with_results(double now, const std::function<void(const Results&)>& view);
  void begin_run();
  void add(engine::TaskRecord record, double now);
  void add(search::Record record);
  /// The round of `solve` that is next to end, with the job's score as it is.
  [[nodiscard]] io::RoundReport round_so_far(double now) const;
  void end_round(const io::RoundReport& round);
  void end_run(bool finishes, io::Effort spent);
};

}  // namespace arcbatt::jobs
