#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "arc/score.hpp"
#include "io/hdf5/reader.hpp"

// A results file of `run`, `solve` or `evolve`, read back in one form.
namespace arcbatt::io {

/// A solver of `run`, or a program of `solve` or `evolve`.
struct StoredProgram {
  std::string name;
  std::string origin;  ///< A solver's "path:line", or a program's stage.
  std::string source;
  double seconds = 0;  ///< A solver's, over all tasks.
};

struct StoredAnswer {
  std::size_t test = 0;
  int attempt = 1;
  arc::Grid grid;
  std::optional<std::size_t> program;  ///< `run` does not record its second attempt's.
  std::optional<double> confidence{};  ///< `run` has none, nor have files before release 0.2.0.
};

/// What is on record of one program on one task.
struct StoredAttempt {
  std::size_t program = 0;
  std::size_t demos_right = 0;
  double cells_right = 0;  ///< The mean share over the demos. `run` has it only with `--all`.
};

struct StoredTask {
  std::string outcome;  ///< "fitted", "unfitted", "timed_out", "untried" or "skipped".
  arc::TaskScore score;
  std::size_t demos = 0;
  double seconds = 0;
  std::optional<double> finished;
  std::vector<StoredAnswer> answers;
  std::vector<StoredAttempt> programs;  ///< Those behind the answers, the likeliest first.
  /// Of `run`, for a task that nothing fits: the best of the solvers that ran to their end.
  std::vector<StoredAttempt> misses;
};

/// A whole results file.
struct StoredRun {
  std::string path;
  std::string kind;
  std::map<std::string, std::string> texts;  ///< The other attributes.
  std::map<std::string, double> numbers;
  bool is_finished = true;
  bool has_grids = false;  ///< Without them, `tasks` have only their IDs.
  bool has_matrix = false;

  std::vector<arc::Task> tasks;
  std::vector<arc::Solution> solutions;  ///< Parallel to `tasks`.
  std::vector<StoredTask> results;       ///< Likewise.
  std::vector<StoredProgram> programs;
  /// Those of ranks, timeline, kernels, primitives, rounds and history that the file has.
  std::map<std::string, std::vector<StoredColumn>> tables;
};

/// The tasks share room for about `most_misses`. Throws `InputError` for a file that is not
/// a results file, is of a later format, or contradicts itself.
StoredRun read_results(const std::string& path, std::size_t most_misses);

}  // namespace arcbatt::io
