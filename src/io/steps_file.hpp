#pragma once

#include <map>
#include <string>

#include "arc/task.hpp"
#include "search/answers.hpp"

// The file of `--steps`, which docs/answers.md describes.
namespace arcbatt::io {

/// By task ID, its line, with the line's end.
using StepsByTask = std::map<std::string, std::string>;

/// Of the likeliest program that fits the demos and gives each test output that is known. Null if
/// there is none.
const search::Candidate* solving_program(const search::Answers& answers,
                                         const arc::Solution& solution);

std::string steps_line(const arc::Task& task, const search::Answers& answers,
                       const search::Candidate& program);

/// Throws `InputError` unless each line is an object with a task's ID.
StepsByTask parse_steps(const std::string& path, const std::string& text);

}  // namespace arcbatt::io
