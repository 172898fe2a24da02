#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>

#include "cli/commands.hpp"

// The kinds of option, and the groups of them, that the files which describe commands share.
namespace arcbatt::cli {

[[noreturn]] inline void reject(const std::string& option, const std::string& text,
                                const std::string& expected) {
  const std::string name = option.substr(0, option.find(','));
  throw CLI::ValidationError(name, "expected " + expected + ", found '" + text + "'");
}

using Setter = std::function<void(const std::string&)>;

inline CLI::Option* add_value(CLI::App& app, const std::string& option,
                              const std::string& value_name, const std::string& help,
                              const Setter& set) {
  return app.add_option_function<std::string>(option, set, help)
      ->type_name(value_name)
      ->take_last();
}

/// CLI11's own conversions read 010 as eight, and wrap what is out of range.
template <class Number>
Number read_number(const std::string& option, const std::string& text, Number least) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error == std::errc() && stop == end && number >= least) return number;
  if (error == std::errc::result_out_of_range) reject(option, text, "a smaller number");
  const std::string kind = std::is_integral_v<Number> ? "a whole number" : "a number";
  const std::string range = " from " + std::to_string(static_cast<std::int64_t>(least)) + " up";
  reject(option, text, least >= 0 ? kind + range : kind);
}

template <class Number>
void add_number(CLI::App& app, const std::string& option, const std::string& value_name,
                Number& number, std::type_identity_t<Number> least, const std::string& help) {
  add_value(app, option, value_name, help,
            [=, &number](const std::string& text) { number = read_number(option, text, least); });
}

template <class Choice>
void add_choice(CLI::App& app, const std::string& option, Choice& choice,
                const std::vector<std::pair<std::string, Choice>>& choices,
                const std::string& help) {
  std::string names;
  for (const auto& entry : choices) names += (names.empty() ? "" : "|") + entry.first;
  add_value(app, option, names, help, [=, &choice](const std::string& text) {
    const auto at = std::find_if(choices.begin(), choices.end(),
                                 [&](const auto& entry) { return entry.first == text; });
    if (at == choices.end()) reject(option, text, names);
    choice = at->second;
  });
}

inline void add_output(CLI::App& app, const std::string& option, std::string& path,
                       const std::string& help) {
  add_value(app, option, "FILE", help, [=, &path](const std::string& text) {
    if (text.empty()) reject(option, text, "a file name");
    path = text;
  });
}

/// `read` is one of those in quantities.hpp.
template <class Number, class Read>
void add_quantity(CLI::App& app, const std::string& option, const std::string& value_name,
                  Number& number, Read read, const std::string& expected, const std::string& help) {
  add_value(app, option, value_name, help, [=, &number](const std::string& text) {
    const auto value = read(text);
    if (!value) reject(option, text, expected);
    number = static_cast<Number>(*value);
  });
}

void add_engine_options(CLI::App& app, engine::Options& options);
/// These two return the option for the paths. The second adds the choice among the tasks.
CLI::Option* add_task_sources(CLI::App& app, const std::string& name, io::TaskSources& tasks);
CLI::Option* add_task_options(CLI::App& app, io::TaskSources& tasks, io::Selection& selection);
CLI::Option* add_solver_paths(CLI::App& app, std::vector<std::string>& paths);

/// `show`, `report`, `score`, `merge` and `primitives`. The one that is given leaves itself in
/// `command`.
void add_viewing_commands(CLI::App& app, Command& command);

}  // namespace arcbatt::cli
