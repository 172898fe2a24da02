#include "cli/quantities.hpp"

#include <charconv>
#include <cmath>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "base/text.hpp"

namespace arcbatt::cli {
namespace {

/// Within a 64-bit integer.
constexpr double kLargest = 9e18;

using Units = std::initializer_list<std::pair<std::string_view, double>>;

std::optional<double> read_quantity(std::string_view text, Units units) {
  double number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || !(number >= 0)) return std::nullopt;
  text.remove_prefix(stop - text.data());
  if (text.starts_with(' ')) text.remove_prefix(1);
  for (const auto& [name, size] : units) {
    if (text == name && number * size <= kLargest) return number * size;
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> read_seconds(const std::string& text) {
  const Units units = {{"", 1},   {"ms", 1e-3}, {"s", 1},    {"sec", 1},
                       {"m", 60}, {"min", 60},  {"h", 3600}, {"d", 86400}};
  const auto seconds = read_quantity(lower_case(text), units);
  return seconds > 0 ? seconds : std::nullopt;
}

std::optional<std::uint64_t> read_count(const std::string& text) {
  const auto count = read_quantity(lower_case(text), {{"", 1}, {"k", 1e3}, {"m", 1e6}, {"g", 1e9}});
  // 1.1k is whole, though not in binary.
  if (!count || std::abs(*count - std::round(*count)) > *count * 1e-12) return std::nullopt;
  return std::llround(*count);
}

std::optional<std::uint64_t> read_bytes(const std::string& text) {
  std::string plain = lower_case(text);
  if (plain.ends_with('b')) plain.resize(plain.size() - (plain.ends_with("ib") ? 2 : 1));
  const Units units = {{"", 1},       {"k", 0x1p10}, {"m", 0x1p20}, {"g", 0x1p30},
                       {"t", 0x1p40}, {"p", 0x1p50}, {"e", 0x1p60}};
  const auto bytes = read_quantity(plain, units);
  if (!bytes || *bytes < 1) return std::nullopt;
  return std::llround(*bytes);
}

}  // namespace arcbatt::cli
