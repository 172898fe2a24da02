#include "io/answer_sheet.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "io/json/writer.hpp"

namespace arcbatt::io {

TaskAnswers given_answers(const search::Answers& answers, std::size_t most) {
  TaskAnswers tests(answers.choices.size());
  for (std::size_t test = 0; test < tests.size(); ++test) {
    const std::span ranked(answers.choices[test]);
    for (const search::RankedAnswer& answer : ranked.first(std::min(most, ranked.size()))) {
      const search::Candidate& program = answers.programs[answer.candidate];
      tests[test].push_back({program.answers[test], answer.confidence, program.source});
    }
  }
  return tests;
}

TaskAnswers given_answers(const StoredRun& run, std::size_t task) {
  TaskAnswers tests(run.results[task].score.outputs);
  for (const int attempt : {1, 2}) {
    for (const StoredAnswer& answer : run.results[task].answers) {
      if (answer.attempt != attempt) continue;
      tests[answer.test].push_back({answer.grid, answer.confidence,
                                    answer.program ? run.programs[*answer.program].source : ""});
    }
  }
  return tests;
}

TaskAnswers given_answers(const SubmittedTask& entry, std::size_t tests) {
  TaskAnswers all(tests);
  for (const auto& [test, submitted] : entry.tests) {
    for (std::size_t n = 0; test < tests && n < 2 + submitted.further.size(); ++n) {
      GivenAnswer answer{n < 2 ? submitted.counted[n] : submitted.further[n - 2]};
      if (answer.grid.cells.empty()) continue;
      if (n < submitted.claims.size()) {
        answer.confidence = submitted.claims[n].confidence;
        answer.program = submitted.claims[n].program;
      }
      all[test].push_back(std::move(answer));
    }
  }
  return all;
}

std::string candidates_text(const AnswerSheet& sheet) {
  JsonWriter json;
  for (const auto& [id, tests] : sheet) {
    json.key(id).begin_list();
    for (const std::vector<GivenAnswer>& answers : tests) {
      json.begin_list();
      for (const GivenAnswer& answer : answers) {
        json.begin_object().key("grid").grid(answer.grid);
        if (answer.confidence) json.key("confidence").number(*answer.confidence);
        json.key("program").text(answer.program).end_object();
      }
      json.end_list();
    }
    json.end_list();
  }
  return json.finish();
}

AnswerSheet parse_candidates(const std::string& path, const std::string& text) {
  AnswerSheet sheet;
  for (const auto& [id, entry] : parse_submission_file(path, text)) {
    const auto is_grave = [](const SubmissionFault& fault) { return !fault.is_of_form; };
    const auto fault = std::ranges::find_if(entry.faults, is_grave);
    if (fault != entry.faults.end()) throw InputError(fault->text(path));
    sheet[id] = given_answers(entry, entry.tests.size());
  }
  return sheet;
}

}  // namespace arcbatt::io
