#include "learn/network.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace arcbatt::learn {
namespace {

constexpr int kOne = 4096;

}  // namespace

int share(std::int64_t part, std::int64_t whole) {
  if (part <= 0) return 0;
  return part >= whole ? kFull : 1 + static_cast<int>((kFull - 1) * part / whole);
}

int magnitude(std::uint64_t count) {
  const int whole = static_cast<int>(std::bit_width(++count)) - 1;
  return 4 * whole + static_cast<int>((4 * count >> whole) - 4);
}

double odds(double bits) {
  const double steps = std::floor(std::clamp(bits, -500.0, 500.0) * kOne);
  const double whole = std::floor(steps / kOne);
  const double rest = steps / kOne - whole;
  return std::ldexp(1 + rest * (21 + 11 * rest) / 32, static_cast<int>(whole));
}

Network::Network(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.empty() || line[0] == '#') continue;
    const std::string_view name = line.substr(0, line.find(' '));
    if (name != "-") names_.emplace_back(name);
    std::vector<int>& weights = units_.emplace_back();
    for (const char* next = name.end(); next != line.end();) {
      next = std::from_chars(next + 1, line.end(), weights.emplace_back()).ptr;
    }
  }
}

std::vector<double> Network::run(Features features) const {
  if (units_.empty() || units_[0].size() != 1 + features.size()) {
    throw std::logic_error("a model does not match its features: run launch/train");
  }
  std::vector<double> outputs;
  outputs.reserve(names_.size());
  const std::size_t hidden = units_.size() - names_.size();
  for (std::size_t n = 0; n < units_.size(); ++n) {
    const std::vector<int>& unit = units_[n];
    const int sum = std::inner_product(unit.begin() + 1, unit.end(), features.begin(), unit[0]);
    if (n < hidden) {
      features.push_back(std::max(sum, 0) / (kOne / kFull));
    } else {
      outputs.push_back(static_cast<double>(sum) / kOne);
    }
  }
  return outputs;
}

}  // namespace arcbatt::learn
