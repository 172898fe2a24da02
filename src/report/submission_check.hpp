#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "arc/score.hpp"
#include "io/submission_file.hpp"
#include "io/task_set.hpp"

// Anybody's submission, held to Kaggle's rules and scored.
namespace arcbatt::report {

/// A submission's faults and scores.
struct SubmissionCheck {
  std::string path;
  std::vector<io::SubmissionFault> faults;  ///< By task.
  std::vector<arc::TaskScore> scores;       ///< Parallel to the tasks. A faulty attempt is wrong.
  arc::Scoreboard board;
  /// If there are attempts after the second, what the score would be with them.
  std::optional<double> score_of_all_attempts{};
};

/// `file` may also answer the other tasks of `set.questions`, which is not checked.
SubmissionCheck check_submission(const std::string& path, const io::SubmissionFile& file,
                                 const io::TaskSet& set);

std::string submission_check_text(const SubmissionCheck& check);
std::string submission_check_json(const SubmissionCheck& check, const io::TaskSet& set);

}  // namespace arcbatt::report
