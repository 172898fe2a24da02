#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "cluster/options.hpp"
#include "jobs/state.hpp"

namespace arcbatt::jobs {

class Driver;

struct DriverOptions {
  cluster::Options cluster;
  double seconds = search::kNoLimit;  ///< For the whole job, its output files included.
  double rank_timeout = 0;            ///< How long a unit may go without a tick; 0 for ever.
  bool summarises_lowering = false;   ///< That lowers the solvers that no attempt reached, too.
  double writing_seconds = 0;  ///< What the last files may take beyond those that were timed.
};

struct Progress {
  std::string title;  ///< What is counted, in the plural.
  std::size_t done = 0;
  std::size_t total = 0;
  std::string note{};
};
using ShowProgress = std::function<void(const Progress&)>;

/// What a command's work is. Each rank has one, and the calls come in the order below.
class Policy {
 public:
  virtual ~Policy() = default;

  /// On rank 0: adds the command, its settings and what it takes from a library.
  virtual void describe(Job& job) = 0;
  /// On rank 0, if the state has come from a journal.
  virtual void resume(const JobState& /*state*/) {}
  /// On rank 0: about how many evaluations the job will make in `rank_seconds`, which decides
  /// whether a card is started.
  [[nodiscard]] virtual double evaluations_ahead(const Job& job, double rank_seconds) const = 0;

  /// On every rank, once it has an engine.
  virtual void start(Driver& /*driver*/) {}
  /// On rank 0: returns whether there is another round. If not, the job is finished.
  virtual bool plan_round(Driver& driver) = 0;
  /// On every rank.
  virtual void run_round(Driver& driver) = 0;
  /// On every rank: lets go of the engine. Returns this rank's share of any totals to be summed.
  virtual std::span<io::SolverTotals> finish(Driver& driver) = 0;
  /// On every rank, for what can wait until the output files are written.
  virtual void clean_up(Driver& /*driver*/) {}

  /// Whether a stop is the only way for the job to end.
  [[nodiscard]] virtual bool is_endless() const { return false; }
};

}  // namespace arcbatt::jobs
