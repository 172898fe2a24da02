#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/results/stored_run.hpp"
#include "io/submission_file.hpp"
#include "search/answers.hpp"

// Answers in one form, whether a search, a results file, a file of candidates or a submission has
// given them.
namespace arcbatt::io {

struct GivenAnswer {
  arc::Grid grid;
  std::optional<double> confidence{};
  std::string program{};  ///< Empty if none is known.
};

/// For each test input, its answers, the likeliest first.
using TaskAnswers = std::vector<std::vector<GivenAnswer>>;
/// By task ID.
using AnswerSheet = std::map<std::string, TaskAnswers>;

/// At most `most` for each test input.
TaskAnswers given_answers(const search::Answers& answers, std::size_t most);
TaskAnswers given_answers(const StoredRun& run, std::size_t task);
/// For so many test inputs. An answer that has a fault is left out.
TaskAnswers given_answers(const SubmittedTask& entry, std::size_t tests);

/// The file of candidates that docs/answers.md describes.
std::string candidates_text(const AnswerSheet& sheet);
/// The reverse. Throws `InputError` unless all of the file is understood.
AnswerSheet parse_candidates(const std::string& path, const std::string& text);

}  // namespace arcbatt::io
