#include "io/program_file.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

#include "base/text.hpp"
#include "io/output_kind.hpp"
#include "io/task_set.hpp"
#include "lang/parser.hpp"

namespace arcbatt::io {
namespace {

constexpr std::string_view kStem = "solve";
constexpr std::string_view kHexDigits = "0123456789abcdef";
constexpr const char* kUsage =
    " To reproduce the answers from it:\n"
    "#   arcbatt check TASKS --solvers THIS_FILE --submission SUBMISSION\n";
constexpr std::string_view kProgramStart = "\n\n# Task ";

bool is_alphanumeric(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// "attempt 1 of tests 1, 2; attempt 2 of test 3".
std::string uses_text(const search::Answers& answers, std::size_t program) {
  std::string text;
  for (const int attempt : {1, 2}) {
    std::string tests;
    for (std::size_t test = 0; test < answers.choices.size(); ++test) {
      if (answers.program_for(test, attempt) != program) continue;
      tests.append(tests.empty() ? "" : ", ").append(std::to_string(test + 1));
    }
    if (tests.empty()) continue;
    text.append(text.empty() ? "" : "; ").append("attempt ").append(std::to_string(attempt));
    text.append(tests.find(',') == std::string::npos ? " of test " : " of tests ").append(tests);
  }
  return text.empty() ? "there is no test input" : text;
}

/// An ID has no control characters, so it cannot end the comment.
std::string comment_on(const arc::Task& task, const search::Answers& answers, std::size_t program) {
  const search::Candidate& candidate = answers.programs[program];
  std::string text =
      std::string(kProgramStart) + task.id + ": " + uses_text(answers, program) + "\n# ";
  text += answers.origin(program);
  if (program < answers.found) text += ", " + fixed(candidate.bits, 1) + " bits";
  if (is_stand_in(task)) return text + ", as the task could not be read\n";
  if (candidate.fits()) return text + ", fits every demo\n";
  return text + ", misses " + with_commas(candidate.demos_wrong) + " of " +
         count_of(task.demos.size(), "demo") + "\n";
}

/// An editor, or git on Windows, may have changed them.
std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  for (std::size_t n = 0; n < text.size(); ++n) {
    if (!text.substr(n).starts_with("\r\n")) plain += text[n] == '\r' ? '\n' : text[n];
  }
  return plain;
}

}  // namespace

std::string program_name(const std::string& task_id, std::size_t program) {
  const auto is_plain = [](char c) { return is_alphanumeric(c) || c == '_'; };
  std::string name(kStem);
  if (program == 0 && std::ranges::all_of(task_id, is_plain)) return name + "_" + task_id;
  name += std::to_string(program + 1) + "_";
  for (const char c : task_id) {
    if (is_alphanumeric(c)) {
      name += c;
    } else {
      name += {'_', kHexDigits[c >> 4 & 15], kHexDigits[c & 15]};
    }
  }
  return name;
}

std::string task_of_program(std::string_view name) {
  const std::size_t end = name.find_first_not_of("0123456789", kStem.size());
  if (!name.starts_with(kStem) || end == kStem.size() || end >= name.size() || name[end] != '_') {
    return {};
  }
  std::string id;
  for (std::size_t n = end + 1; n < name.size(); ++n) {
    auto byte = static_cast<unsigned char>(name[n]);
    if (byte == '_') {
      if (n + 2 >= name.size()) return {};
      const char* digits = name.data() + n + 1;
      if (std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) return {};
      n += 2;
    }
    id += static_cast<char>(byte);
  }
  return id;
}

std::string named_source(std::string source, const std::string& task_id, std::size_t program) {
  source.replace(source.find("def solve(") + 4, kStem.size(), program_name(task_id, program));
  if (!source.ends_with('\n')) source += '\n';
  return source;
}

std::string program_source(const std::string& task_id, const search::Answers& answers,
                           std::size_t program) {
  return named_source(answers.programs[program].source, task_id, program);
}

std::string programs_text(std::span<const arc::Task> tasks,
                          std::span<const search::Answers> answers, ProgramsByTask others) {
  for (std::size_t n = 0; n < tasks.size(); ++n) {
    const auto [part, is_new] = others.try_emplace(tasks[n].id);
    for (std::size_t program = 0; is_new && program < answers[n].programs.size(); ++program) {
      part->second += comment_on(tasks[n], answers[n], program);
      part->second += program_source(tasks[n].id, answers[n], program);
    }
  }
  std::string text = std::string(kProgramsHeading) + kUsage;
  // A user's functions come without what only their annotations name.
  const auto has_users = [](const auto& one) {
    return one.second.find("\n    # From ") != std::string::npos;
  };
  if (std::ranges::any_of(others, has_users)) text += "from __future__ import annotations\n";
  text += "from arcbatt.dsl import *\n";
  for (const auto& [id, part] : others) text += part;
  return text;
}

std::optional<ProgramsByTask> split_programs(std::string_view file) {
  const std::string text = with_plain_line_ends(file);
  ProgramsByTask parts;
  std::map<std::string, std::size_t> counts;
  std::vector<std::string> names;
  for (std::size_t start = text.find(kProgramStart); start != std::string::npos;) {
    const std::size_t id_start = start + kProgramStart.size();
    const std::string line = text.substr(id_start, text.find('\n', id_start) - id_start);
    const std::string id = line.substr(0, line.rfind(": "));
    const std::size_t end = text.find(kProgramStart, id_start);
    parts[id] += text.substr(start, end - start);
    names.push_back(program_name(id, counts[id]++));
    start = end;
  }
  const lang::Outline outline = lang::parse_outline(text);
  if (!std::ranges::equal(outline.functions, names) || !outline.globals.empty() ||
      !outline.errors.empty()) {
    return std::nullopt;
  }
  return parts;
}

}  // namespace arcbatt::io
