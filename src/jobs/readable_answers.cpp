#include "jobs/readable_answers.hpp"

#include <algorithm>

#include "explain/explanation.hpp"

namespace arcbatt::jobs {

search::Answers ReadableAnswers::of(const io::Solve& solve, std::size_t task, std::size_t most) {
  const search::Candidates& candidates = solve.result.tasks[task].candidates;
  search::Answers answers = most <= 2
                                ? solve.summary.answers[task]
                                : search::answer_task(solve.set.tasks[task], candidates, most);
  std::map<std::string, std::string>& texts = texts_[task];
  std::erase_if(texts, [&](const auto& known) {
    return std::ranges::count(candidates, known.first, &search::Candidate::source) == 0;
  });
  for (search::Candidate& program : std::span(answers.programs).first(answers.found)) {
    const auto [known, is_new] = texts.try_emplace(program.source);
    if (is_new) known->second = explain::readable(program.source, solve.set.tasks[task]);
    program.source = known->second;
  }
  return answers;
}

}  // namespace arcbatt::jobs
