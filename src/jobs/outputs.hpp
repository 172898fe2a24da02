#pragma once

#include <list>
#include <string>
#include <vector>

#include "base/output_lock.hpp"
#include "io/answer_sheet.hpp"
#include "io/output_kind.hpp"
#include "io/program_file.hpp"
#include "io/steps_file.hpp"
#include "jobs/readable_answers.hpp"
#include "jobs/state.hpp"

namespace arcbatt::jobs {

/// A path is empty where the file is not wanted.
struct OutputPaths {
  std::string results;
  std::string submission;
  std::string programs{};
  std::string candidates{};
  std::string steps{};
  std::size_t top = 10;  ///< The most candidates for a test input.

  [[nodiscard]] std::vector<io::Output> wanted() const;
};

/// A job's output files, and what they owe to the files that were there before.
///
/// An earlier file's entries for other tasks go into the new one. Where that cannot be, or where
/// this job is not finished, the earlier file is set aside.
class Outputs {
 public:
  /// A job can still fail, so until it has ended with something to show it leaves the files of
  /// other jobs alone.
  enum class Reach : std::uint8_t { kOwnFiles, kAllFiles };

  /// Reads the earlier files, which the caller has locked. A job that `is_resumed` takes those of
  /// an unfinished job for its own.
  Outputs(const OutputPaths& paths, const io::TaskSet& set, const io::Questions& questions,
          bool is_resumed, Warn warn);

  /// Returns the paths written. If one cannot be, no earlier file is replaced. `seconds` is the
  /// job's time so far.
  std::vector<std::string> write(const Results& results, double seconds, Reach reach);

  /// About what it takes to make a search's programs readable. An earlier write is no guide to
  /// that, as each round finds longer ones.
  [[nodiscard]] double rewriting_seconds(std::size_t tasks) const;

 private:
  struct File : io::Output {
    bool is_own = false;
    // Of the earlier file.
    bool is_finished = false;
    bool has_more = false;  ///< It holds something that the new one will not.
  };

  void read_results(File& file, const io::TaskSet& set);
  void read_submission(File& file, const io::TaskSet& set);
  void read_programs(File& file, const io::TaskSet& set);
  void read_candidates(File& file, const io::TaskSet& set);
  void read_steps(File& file, const io::TaskSet& set);
  [[nodiscard]] std::string text_of(io::FileKind kind, const io::Run& run) const;
  std::string text_of(io::FileKind kind, const io::Solve& solve);
  std::string text_of(io::FileKind kind, const io::Evolve& evolve);
  template <class View>
  std::vector<std::string> write_all(const View& job, double seconds, Reach reach);

  io::Questions questions_;
  Warn warn_;
  std::vector<File> files_;
  io::Submission other_answers_;
  io::ProgramsByTask other_programs_;
  io::AnswerSheet other_candidates_;
  io::StepsByTask other_steps_;
  std::size_t top_;
  ReadableAnswers readable_;
};

/// Keeps other jobs from the paths, and waits up to `seconds` for any that has one.
std::list<OutputLock> lock_outputs(const std::vector<io::Output>& outputs, double seconds,
                                   const Warn& warn);

}  // namespace arcbatt::jobs
