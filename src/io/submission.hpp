#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>

#include "engine/records.hpp"
#include "io/bad_inputs.hpp"
#include "io/task_set.hpp"
#include "search/answers.hpp"

namespace arcbatt::io {

/// By task ID, two grids for each test input.
using Submission = std::map<std::string, std::vector<arc::Grid>>;

/// Anybody's submission: Kaggle's JSON, its CSV of 2020, or a folder with a file for each task. A
/// lone attempt is given twice, none is `blank_answer()`, and a third is dropped. Throws
/// `InputError`; but with `leave_out`, that is told of a faulty answer, which then counts as none.
Submission read_submission(const std::string& path, const LeaveOut& leave_out = {});

/// Only Kaggle's JSON without a fault, of which nothing is lost by writing it again. Throws
/// `InputError`.
Submission parse_submission(const std::string& path, const std::string& text);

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
