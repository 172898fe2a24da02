#pragma once

#include <map>
#include <string>
#include <utility>

#include "io/results/solve_summary.hpp"

namespace arcbatt::jobs {

/// Gives a search's answers with their programs made readable. That takes a few runs of each, and
/// a job writes its files many times, so it remembers those that are still in use.
class ReadableAnswers {
 public:
  /// Up to `most` for each of the task's test inputs.
  search::Answers of(const io::Solve& solve, std::size_t task, std::size_t most = 2);

 private:
  /// By task and source.
  std::map<std::size_t, std::map<std::string, std::string>> texts_;
};

}  // namespace arcbatt::jobs
