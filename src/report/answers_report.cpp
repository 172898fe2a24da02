#include "report/answers_report.hpp"

#include <algorithm>
#include <sstream>

#include "base/printable.hpp"
#include "base/text.hpp"

namespace arcbatt::report {
namespace {

constexpr std::size_t kMargin = 2;
constexpr std::size_t kSentenceColumns = 56;
/// A file of candidates has more, which `--json` gives.
constexpr std::size_t kMostDrawn = 2;

std::vector<std::string> lines_in(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<std::string> folded(const std::string& text, std::size_t indent, std::size_t columns) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string word; stream >> word;) {
    if (lines.empty() || lines.back().size() + 1 + word.size() > columns) {
      lines.push_back(std::string(indent, ' ') + word);
    } else {
      lines.back().append(" ").append(word);
    }
  }
  return lines;
}

/// The sentence, and its picture beside it or, where there is no room, below.
std::string pictured_text(const Terminal& terminal, const PicturedStep& pictured) {
  const std::vector<Drawing>& drawings = pictured.value.drawings;
  const std::size_t indent = kMargin * (1 + pictured.step.depth);
  const std::size_t left = kMargin + kSentenceColumns + kMargin;
  std::vector<std::string> words =
      folded(printable(pictured.step.sentence), indent, std::min(left - kMargin, terminal.columns));
  std::vector<std::string> picture{pictured.value.summary};
  std::size_t width = picture[0].size();
  if (!drawings.empty()) {
    picture = lines_in(draw(terminal, std::span(drawings).first(1), 0));
    width = 2 * static_cast<std::size_t>(drawings[0].grid.width);
  }
  const bool has_room = left + width <= terminal.columns;
  const std::size_t first = has_room ? 0 : words.size();
  for (std::size_t n = 0; n < picture.size() && width > 0; ++n) {
    if (words.size() <= first + n) words.emplace_back();
    std::string& line = words[first + n];
    line.resize(std::max(line.size() + 1, has_room ? left : indent), ' ');
    line += picture[n];
  }
  std::string text;
  for (const std::string& line : words) text += line + "\n";
  return width == 0 ? text : text + "\n";
}

std::vector<std::size_t> shown_tests(const AnsweredTask& answered) {
  std::vector<std::size_t> tests;
  for (std::size_t test = 0; test < answered.task.test_inputs.size(); ++test) {
    if (answered.tests.empty() || std::ranges::count(answered.tests, test + 1) > 0) {
      tests.push_back(test);
    }
  }
  return tests;
}

std::string test_text(const AnsweredTask& answered, std::size_t test, const Terminal& terminal) {
  const std::vector<io::GivenAnswer>& answers = answered.answers[test];
  const arc::Grid& input = answered.task.test_inputs[test];
  const std::optional<arc::Grid>& expected = answered.solution[test];
  std::vector<Drawing> drawings{{"input " + shape_text(input), input}};
  std::string verdict = answers.empty() ? ": there is no answer" : "";
  if (expected && !answers.empty()) verdict = ": " + styled(terminal, Tone::kBad, "wrong");
  for (std::size_t n = std::min(answers.size(), kMostDrawn); n-- > 0;) {
    const io::GivenAnswer& answer = answers[n];
    const std::string name = "answer " + std::to_string(n + 1);
    if (expected == answer.grid) verdict = ": " + styled(terminal, Tone::kGood, name + " is right");
    drawings.insert(
        drawings.begin() + 1,
        {name + (answer.confidence ? ", confidence " + confidence_text(*answer.confidence) : ""),
         answer.grid, expected ? &*expected : nullptr});
  }
  if (expected && (answers.empty() || *expected != answers[0].grid)) {
    drawings.push_back({"expected " + shape_text(*expected), *expected});
  }
  return "\n" + styled(terminal, Tone::kStrong, "Test " + std::to_string(test + 1)) + verdict +
         "\n" + draw(terminal, drawings, kMargin);
}

std::string program_text(const AnsweredTask& answered, std::size_t test, const Terminal& terminal) {
  std::string source = answered.answers[test][0].program;
  const std::string number = std::to_string(test + 1);
  std::string text =
      "\n" + styled(terminal, Tone::kStrong, "Program of answer 1 to test " + number);
  text += "\n";
  std::erase(source, '\r');
  for (const std::string& line : lines_in(printable(source, "\n\t"))) {
    const bool is_comment = line.find_first_not_of(' ') == line.find('#') && !line.empty();
    text += std::string(kMargin, ' ') + (is_comment ? styled(terminal, Tone::kFaint, line) : line);
    text += '\n';
  }
  if (!answered.has_steps) return text;
  const auto steps = pictured_steps(source, answered.task, answered.task.test_inputs[test]);
  if (steps.empty()) return text;
  text += "\n" + styled(terminal, Tone::kStrong, "Its steps on test " + number) + "\n";
  for (const PicturedStep& step : steps) text += pictured_text(terminal, step);
  if (text.ends_with("\n\n")) text.pop_back();
  return text;
}

}  // namespace

std::vector<PicturedStep> pictured_steps(const std::string& source, const arc::Task& task,
                                         const arc::Grid& input) {
  std::vector<PicturedStep> steps;
  for (explain::Step& step : explain::explanation_of(source).steps) {
    steps.push_back({std::move(step), {}});
  }
  explain::trace(source, task.demos, input,
                 [&](std::size_t step, lang::Value value, lang::Language language) {
                   steps[step].value = value_drawing_of(value, language, input);
                 });
  return steps;
}

std::string confidence_text(double confidence) {
  if (confidence > 0 && confidence < 0.01) return "<1%";
  return confidence > 0.99 && confidence < 1 ? ">99%" : fixed(100 * confidence, 0) + "%";
}

std::string answers_text(const AnsweredTask& answered, const Terminal& terminal) {
  const arc::Task& task = answered.task;
  std::string text = styled(terminal, Tone::kStrong, "Task " + printable(task.id)) + ": " +
                     count_of(task.demos.size(), "demo") + ", " +
                     count_of(task.test_inputs.size(), "test") + "\n";
  const std::vector<std::size_t> tests = shown_tests(answered);
  for (const std::size_t test : tests) text += test_text(answered, test, terminal);
  std::vector<std::string_view> printed{""};
  for (const std::size_t test : tests) {
    const std::vector<io::GivenAnswer>& answers = answered.answers[test];
    if (answers.empty() || std::ranges::count(printed, answers[0].program) > 0) continue;
    printed.emplace_back(answers[0].program);
    text += program_text(answered, test, terminal);
  }
  return text;
}

void add_answers(io::JsonWriter& json, const AnsweredTask& answered) {
  json.begin_object().key("id").text(printable(answered.task.id)).key("tests").begin_list();
  for (const std::size_t test : shown_tests(answered)) {
    const std::optional<arc::Grid>& expected = answered.solution[test];
    json.begin_object().key("number").count(test + 1);
    json.key("input").grid(answered.task.test_inputs[test]);
    if (expected) json.key("output").grid(*expected);
    json.key("answers").begin_list();
    for (const io::GivenAnswer& answer : answered.answers[test]) {
      json.begin_object().key("grid").grid(answer.grid);
      if (answer.confidence) json.key("confidence").number(*answer.confidence);
      if (expected) json.key("right").flag(*expected == answer.grid);
      if (!answer.program.empty()) {
        json.key("program").text(printable(answer.program, "\n\t\r")).key("sentences").begin_list();
        for (const std::string& sentence : explain::explanation_of(answer.program).sentences()) {
          json.text(printable(sentence));
        }
        json.end_list();
      }
      json.end_object();
    }
    json.end_list().end_object();
  }
  json.end_list().end_object();
}

}  // namespace arcbatt::report
