#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace arcbatt {

/// ASCII letters only.
std::string lower_case(std::string text);

/// "1 task", "2 tasks".
std::string count_of(std::uint64_t count, std::string_view noun);

/// "1,234,567".
std::string with_commas(std::uint64_t number);

std::string fixed(double number, int decimals);

/// "12.3 us", "45.6 ms" or "7.89 s".
std::string duration_text(double seconds);

constexpr double to_seconds(std::uint64_t nanoseconds) {
  return static_cast<double>(nanoseconds) / 1e9;
}

}  // namespace arcbatt
