#include <algorithm>

#include "base/text.hpp"
#include "jobs/merge.hpp"

namespace arcbatt::jobs {
namespace {

/// What solvers submit for want of an answer: a tiny blank grid, or the input. It is taken for an
/// answer only where a demo has the like.
bool is_filler(const arc::Task& task, std::size_t test, const arc::Grid& grid) {
  const bool is_copy = grid == task.test_inputs[test];
  const bool is_blank = std::max(grid.height, grid.width) <= 2 && std::ranges::max(grid.cells) == 0;
  return (is_copy || is_blank) && std::ranges::none_of(task.demos, [&](const arc::Pair& demo) {
           return demo.output == grid || (is_copy && demo.output == demo.input);
         });
}

}  // namespace

MergeSource merge_source(const std::string& path, double weight, const io::SubmissionFile& file,
                         const io::TaskSet& set) {
  MergeSource source{path, weight};
  for (const auto& [id, entry] : file) {
    const auto position = io::find_task(set, id);
    if (!position) {
      if (set.questions.contains(id)) continue;
      source.faults.push_back({.task = id, .cause = "no such ID is among the tasks"});
      continue;
    }
    const arc::Task& task = set.tasks[*position];
    const std::size_t tests = task.test_inputs.size();
    for (const io::SubmissionFault& fault : entry.faults) {
      // One for each grid is enough.
      const bool is_sequel =
          fault.row > 0 && !source.faults.empty() && source.faults.back().task == id &&
          source.faults.back().test == fault.test && source.faults.back().attempt == fault.attempt;
      if (!fault.is_of_form && !is_sequel) source.faults.push_back(fault);
    }
    const std::size_t given = entry.tests.empty() ? 0 : entry.tests.rbegin()->first + 1;
    if (given != tests && entry.layout != io::SubmittedTask::Layout::kUnreadable) {
      source.faults.push_back({.task = id,
                               .cause = "it has answers for " + count_of(given, "test input") +
                                        ", and the task has " + with_commas(tests)});
    }
    io::TaskAnswers& answers = source.answers[id] = io::given_answers(entry, tests);
    for (std::size_t test = 0; test < tests && !search::has_oversize_grid(task); ++test) {
      const auto is_oversize = [](const io::GivenAnswer& a) { return search::is_oversize(a.grid); };
      if (std::erase_if(answers[test], is_oversize) == 0) continue;
      source.faults.push_back({id, test + 1, 0, 0, 0, "a grid has a side of more than 30"});
    }
  }
  return source;
}

void discount_fillers(MergeSource& source, std::span<const arc::Task> tasks) {
  for (const arc::Task& task : tasks) {
    const auto entry = source.answers.find(task.id);
    for (std::size_t test = 0; entry != source.answers.end() && test < entry->second.size();
         ++test) {
      for (io::GivenAnswer& answer : entry->second[test]) {
        if (!answer.confidence && is_filler(task, test, answer.grid)) answer.confidence = 0;
      }
    }
  }
}

}  // namespace arcbatt::jobs
