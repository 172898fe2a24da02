#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "search/answers.hpp"

namespace arcbatt::io {

/// The name of a task's program, counted from 0. The first is `solve_ID` where that is an ASCII
/// identifier. Any other is `solveN_ID`, counted from 1, in which each byte of the ID that is not
/// an ASCII letter or digit is `_` and two hexadecimal digits. No two are the same.
std::string program_name(const std::string& task_id, std::size_t program);

/// The ID in a name of the second form, or empty.
std::string task_of_program(std::string_view name);

/// The task that an `engine::Solver` or an `engine::Rejection` was written for.
template <class Function>
std::string own_task(const Function& function) {
  return function.task_id.empty() ? task_of_program(function.name) : function.task_id;
}

/// `source`, with its function `solve` renamed.
std::string named_source(std::string source, const std::string& task_id, std::size_t program);

/// One of the programs, under its name.
std::string program_source(const std::string& task_id, const search::Answers& answers,
                           std::size_t program);

/// By task ID, its part of a file of programs.
using ProgramsByTask = std::map<std::string, std::string>;

/// A solver file with the programs behind all the answers, which are parallel to `tasks`. A task of
/// `others` gets its part from there.
std::string programs_text(std::span<const arc::Task> tasks,
                          std::span<const search::Answers> answers, ProgramsByTask others = {});

/// The reverse. Nothing if the file has code that is not one of those parts.
std::optional<ProgramsByTask> split_programs(std::string_view file);

}  // namespace arcbatt::io
