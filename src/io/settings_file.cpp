#include "io/settings_file.hpp"

#include <algorithm>
#include <sstream>
#include <toml.hpp>
#include <tuple>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace arcbatt::io {
namespace {

constexpr std::size_t kMostNesting = 16;
constexpr std::size_t kMostKeys = 1000;
constexpr std::size_t kLongestLine = 8192;
constexpr std::size_t kFoldedLine = 500;

/// The length of the comment, string or single character that `rest` starts with.
std::size_t piece_length(std::string_view rest) {
  const char first = rest.front();
  if (first == '#') return std::min(rest.find('\n'), rest.size());
  if (first != '"' && first != '\'') return 1;
  const std::string quotes(rest.starts_with(std::string(3, first)) ? 3 : 1, first);
  std::size_t end = quotes.size();
  while (end < rest.size() && !rest.substr(end).starts_with(quotes)) {
    end += first == '"' && rest[end] == '\\' ? 2 : 1;
  }
  // A long string may end with quotes of its own.
  end = quotes.size() == 1 ? end + 1 : rest.find_first_not_of(first, end);
  return std::min(end, rest.size());
}

/// toml11 recurses without a limit, and reads a whole line again for each value on it. So this
/// refuses what no config file needs, and folds a long list over several lines.
std::string within_limits(const std::string& path, std::string_view text) {
  std::string folded;
  std::string brackets;
  std::size_t line = 1;
  std::size_t column = 0;
  std::size_t dots = 0;
  std::size_t keys = 0;
  const auto check = [&](std::size_t count, std::size_t limit, const char* what) {
    if (count <= limit) return;
    throw InputError(path + ": line " + std::to_string(line) + ": over the limit of " +
                     with_commas(limit) + " " + what);
  };
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, piece_length(text));
    text.remove_prefix(piece.size());
    folded += piece;
    column += piece.size();
    const char first = piece.front();
    if (first == '[' || first == '{') brackets += first;
    if ((first == ']' || first == '}') && !brackets.empty()) brackets.pop_back();
    if (first == '=') ++keys;
    if (first == '.') ++dots;
    if (first == ',' || first == '\n') dots = 0;
    if (first == ',' && brackets.ends_with('[') && column > kFoldedLine) folded += '\n';
    if (folded.ends_with('\n')) column = 0;
    check(brackets.size() + dots, kMostNesting, "levels of nesting");
    check(keys, kMostKeys, "keys");
    check(column, kLongestLine, "bytes for a line or, in a list, for an item");
    line += std::ranges::count(piece, '\n');
  }
  return folded;
}

std::string word_of(const toml::value& value) {
  return value.is_string() ? toml::get<std::string>(value) : toml::format(value);
}

void add_table(const toml::value& table, const std::vector<std::string>& section,
               std::vector<Setting>& settings) {
  for (const auto& [name, value] : table.as_table()) {
    if (value.is_table()) {
      std::vector<std::string> inner = section;
      inner.push_back(name);
      add_table(value, inner, settings);
      continue;
    }
    Setting& setting =
        settings.emplace_back(Setting{section, name.substr(name.starts_with("--") ? 2 : 0), {}});
    for (const toml::value& item : value.is_array() ? value.as_array() : toml::array(1, value)) {
      setting.values.push_back(word_of(item));
    }
  }
}

}  // namespace

std::vector<Setting> read_settings(const std::string& path, std::string text) {
  // TOML does not take a lone carriage return for the end of a line.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::istringstream stream(within_limits(path, text));
  std::vector<Setting> settings;
  try {
    add_table(toml::parse(stream, path), {}, settings);
  } catch (const toml::exception& error) {
    const std::string cause = error.what();
    const char* const advice =
        cause.find("insert_value") < cause.find('\n')
            ? "a name is given twice. Beside a section of its name, write a key with its dashes, "
              "as in --library = \"DIR\""
            : "not TOML, which has lines like time = \"10m\"";
    throw InputError(path + ": " + advice + "\n" + cause);
  }
  std::ranges::sort(settings, {},
                    [](const Setting& each) { return std::tie(each.section, each.name); });
  return settings;
}

}  // namespace arcbatt::io
