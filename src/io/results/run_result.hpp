#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "engine/battery.hpp"
#include "engine/records.hpp"
#include "engine/statistics.hpp"

namespace arcbatt::io {

struct RunTimes {
  double writing = 0;  ///< The output files.
  double total = 0;
};

/// Where one rank's wall-clock time went, in seconds.
struct Phases {
  double start_up = 0;  ///< Joining the other ranks, and opening the card.
  double load = 0;      ///< Reading or receiving the tasks, and compiling the battery.
  double work = 0;      ///< Attempts.
  double wait = 0;      ///< Idle: for the next unit, or for the other ranks to finish.
  double gather = 0;    ///< Collecting the totals.
};

/// A part of a rank's time, in seconds from its start. Between stretches it waits.
struct Stretch {
  enum class Phase : std::uint64_t { kStartUp, kLoad, kWork, kGather };  // Wide, for no padding.

  Phase phase = Phase::kStartUp;
  double start = 0;
  double end = 0;
  double busy = 0;  ///< Less than its length if it was joined from several.
  std::uint64_t tasks = 0;
};

/// One rank: what it is, and what it did. `arcbatt info` fills only the first part.
struct RankReport {
  int rank = 0;
  std::string host;
  int cores = 0;  ///< Those that the process may run on.
  std::string isa;
  std::string device;       ///< "cpu", or the card's name.
  std::string device_note;  ///< Why a card is not in use, or empty.
  std::string collectives;  ///< "none", "mpi" or "nccl".

  Phases phases;
  std::uint64_t tasks = 0;
  engine::Statistics statistics;
  std::vector<Stretch> timeline;  ///< The first is the joining of the other ranks.
};

/// One solver, over all the tasks.
struct SolverTotals {
  std::uint64_t attempts = 0;
  std::uint64_t fits = 0;  ///< Attempts that reproduced every demo.
  std::uint64_t evaluations = 0;
  std::uint64_t nanoseconds = 0;
};

/// What the ranks of a job did.
struct Effort {
  std::vector<RankReport> ranks;  ///< In rank order.
  engine::Statistics statistics;  ///< Summed over the ranks.
  engine::LoweringSummary lowering;
};

/// How far a job has come, over the runs that its journal joins.
struct JobProgress {
  bool is_finished = true;
  std::uint64_t runs = 1;
  double earlier_seconds = 0;  ///< Of the runs before the last.
  /// The tasks that were given up because they crashed the job, each with the round.
  std::map<std::uint32_t, std::uint64_t> skipped{};
};

/// How a job was asked for, and how it went.
struct Provenance {
  std::string command;
  std::string version;
  std::uint64_t seed = 0;
  JobProgress course{};
};

/// All that a finished run hands to the writers.
struct RunResult {
  std::vector<engine::TaskRecord> records;  ///< In task order.
  std::vector<engine::Solver> solvers;      ///< In battery order.
  std::vector<SolverTotals> totals;         ///< Parallel to `solvers`.
  Effort effort;
  std::vector<std::string> differs{};  ///< Their names.
  /// By task: when its record reached rank 0, in seconds from the start. It may be empty.
  std::vector<double> finished{};
  std::string journal{};  ///< The path of the file that has the packed attempts.
};

}  // namespace arcbatt::io
