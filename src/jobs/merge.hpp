#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "arc/score.hpp"
#include "io/answer_sheet.hpp"
#include "io/task_set.hpp"

// The two likeliest answers among those of several solvers. docs/answers.md gives the reasoning.
namespace arcbatt::jobs {

struct MergeSource {
  std::string path;
  double weight = 1;  ///< It multiplies the odds of each answer.
  io::AnswerSheet answers{};
  std::vector<io::SubmissionFault> faults{};  ///< What was left out, and why.
};

/// Keeps what `file` has for the set's tasks, and names the rest.
MergeSource merge_source(const std::string& path, double weight, const io::SubmissionFile& file,
                         const io::TaskSet& set);

/// Gives a confidence of 0 to the blanks and copied inputs that stand for no answer.
void discount_fillers(MergeSource& source, std::span<const arc::Task> tasks);

struct MergedAnswer {
  arc::Grid grid;
  double confidence = 0;
  std::vector<std::size_t> sources{};  ///< Those that give it. A stand-in has none.
};

/// For each test input of a task.
using MergedTask = std::vector<std::array<MergedAnswer, 2>>;

/// Parallel to the tasks. It never sees a test output.
std::vector<MergedTask> merge_tasks(std::span<const arc::Task> tasks,
                                    std::span<const MergeSource> sources);

}  // namespace arcbatt::jobs
