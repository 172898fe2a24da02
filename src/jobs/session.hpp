#pragma once

#include <functional>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "cluster/world.hpp"
#include "jobs/journal/journal.hpp"
#include "jobs/outputs.hpp"
#include "jobs/policy.hpp"

namespace arcbatt::jobs {

/// One run of a job that has files: it holds their locks, finds and reads the journal, and writes
/// the outputs when the driver says. Every rank makes one, and runs it.
class Session {
 public:
  struct Options {
    OutputPaths outputs;
    std::string library;
    std::string journal;  ///< Empty for the default.
    bool resumes = false;
    Warn warn;
  };
  /// Is given the final results on rank 0, with the paths that they were written to.
  using Report = std::function<void(const Results&, const io::RunTimes&,
                                    const std::vector<std::string>& written)>;

  Session(cluster::World& world, Options options);

  /// On rank 0. `job` lacks what the policy adds, and no output may replace any of `inputs`. A job
  /// that is refused leaves no file.
  void open(Job job, engine::Battery battery, const std::vector<std::string>& inputs,
            Policy& policy);
  [[nodiscard]] const Job& job() const { return state_.job; }
  [[nodiscard]] const engine::Battery& battery() const { return *battery_; }

  /// Returns false on rank 0 if a stop has left work that `--resume` should do.
  bool run(Policy& policy, DriverOptions options, ShowProgress progress, const Report& report);

 private:
  void open_journal(const std::string& usual, Job job, Policy& policy);
  void save_meanwhile();
  [[nodiscard]] double seconds() const { return state_.earlier_seconds + world_.seconds(); }

  cluster::World& world_;
  Options options_;
  std::list<OutputLock> locks_;
  std::optional<engine::Battery> battery_;
  JobState state_;
  journal::Journal journal_;
  std::optional<Outputs> outputs_;
  bool has_failed_to_save_ = false;
};

}  // namespace arcbatt::jobs
