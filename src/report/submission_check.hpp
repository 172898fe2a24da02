#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "arc/score.hpp"
#include "io/submission.hpp"

// Anybody's submission, held to Kaggle's rules and scored.
namespace arcbatt::report {

/// The numbers count from 1, and are 0 where the fault is in something larger.
struct SubmissionFault {
  std::string task;
  std::size_t test = 0;
  std::size_t attempt = 0;
  std::size_t row = 0;
  std::size_t column = 0;
  std::string cause{};
};

/// A submission's faults and scores.
struct SubmissionCheck {
  std::string path;
  std::vector<SubmissionFault> faults;  ///< By task.
  std::vector<arc::TaskScore> scores;   ///< Parallel to the tasks. A faulty attempt is wrong.
  arc::Scoreboard board;
};

/// `text` may also answer the tasks of `others`, which is not checked. Throws `InputError` if
/// it is not a JSON object.
SubmissionCheck check_submission(const std::string& path, const std::string& text,
                                 const io::TaskSet& set, const io::Questions& others);

std::string submission_check_text(const SubmissionCheck& check);
std::string submission_check_json(const SubmissionCheck& check, const io::TaskSet& set);

}  // namespace arcbatt::report
