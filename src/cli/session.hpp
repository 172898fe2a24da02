#pragma once

#include <list>
#include <string>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cluster/journal/journal.hpp"

namespace arcbatt::cli {

/// One run of a job, which may be its first or go on from a journal. It has what `run`, `solve` and
/// `evolve` share: the signals, the inputs, the journal and the right to the output files.
///
/// Every rank makes one, and calls `has_work_left`, `job` and `status`. The rest is for rank 0.
class Session {
 public:
  /// Rank 0 reads the inputs, and checks and locks the outputs.
  Session(const Context& context, const JobArguments& arguments, OutputPaths outputs,
          const std::string& library = {});

  /// `heading` has the command, its own settings and what it takes from a library.
  void open_journal(cluster::journal::Heading heading);
  /// False if an earlier run has finished the job.
  bool has_work_left();
  [[nodiscard]] cluster::Job job();

  [[nodiscard]] Inputs& inputs() { return inputs_; }
  [[nodiscard]] cluster::journal::Journal& journal() { return journal_; }
  /// The job's, over all its runs.
  [[nodiscard]] double seconds() const { return journal_.earlier_seconds() + context_.seconds(); }
  [[nodiscard]] io::Provenance provenance() const;

  template <class Job>
  void write_meanwhile(const Job& job, double seconds) {
    outputs_->write(job, seconds, Outputs::Reach::kOwnFiles);
  }
  template <class Job>
  void write_at_end(const Job& job, double seconds) {
    const bool has_work = journal_.is_finished() || journal_.has_work();
    written_ = outputs_->write(job, seconds,
                               has_work ? Outputs::Reach::kAllFiles : Outputs::Reach::kOwnFiles);
  }

  /// Prints the summary, and the paths written.
  void report(const std::string& summary) const;
  /// Call it last, with those files written. A job that `is_endless` is over when it is stopped.
  void close(bool is_endless = false);
  [[nodiscard]] int status() const;

 private:
  const Context& context_;
  const JobArguments& arguments_;
  OutputPaths paths_;
  std::optional<Outputs> outputs_;
  std::vector<std::string> written_;
  std::string library_;
  std::string journal_path_;
  Inputs inputs_;
  std::list<io::OutputLock> locks_;
  cluster::journal::Journal journal_;
};

/// A limit, as a journal's settings have it.
std::string setting_text(double number);

}  // namespace arcbatt::cli
