#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>

#include "engine/records.hpp"
#include "io/task_file.hpp"
#include "io/task_set.hpp"
#include "search/answers.hpp"

namespace arcbatt::io {

/// How many test inputs each ID has. Kaggle wants an entry for each, attempted or not.
using Questions = std::map<std::string, std::size_t>;

Questions questions_of(const TaskSet& set);

/// Kaggle's `submission.json`. `records` are parallel to the tasks of `attempted`. Where there is
/// no answer that Kaggle would accept, it holds a blank 2 by 2 grid. A task of `others` gets its
/// entry from there.
std::string submission_text(const Questions& questions, const TaskSet& attempted,
                            std::span<const engine::TaskRecord> records, Submission others = {});
/// With the answers as they are.
std::string submission_text(const Questions& questions, const TaskSet& attempted,
                            std::span<const search::Answers> answers, Submission others = {});

/// What stands in where there is no answer.
inline arc::Grid blank_answer() { return {2, 2, {0, 0, 0, 0}}; }

}  // namespace arcbatt::io
