#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace arcbatt::learn {

/// A model's inputs: small integers, mostly from 0 to `kFull`.
using Features = std::vector<int>;
constexpr int kFull = 32;

constexpr int flag(bool holds) { return holds ? kFull : 0; }
/// It is 0 or `kFull` only where that is exact.
int share(std::int64_t part, std::int64_t whole);
/// About 4 log2(1 + count).
int magnitude(std::uint64_t count);
/// About 2 to the power of `bits`. Unlike the library's, it is the same on every machine.
double odds(double bits);

/// A network with one hidden layer. It computes in integers, so it is the same on every machine.
class Network {
 public:
  /// A line for each unit: its name, a bias, and weights for the features and then for the hidden
  /// units, in 4096ths. Those come first, and are named `-`. A line may be a `#` comment.
  explicit Network(std::string_view text);

  /// The outputs' names.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// The log2 of each output's odds. Throws `std::logic_error` for another number of features than
  /// it was trained on.
  [[nodiscard]] std::vector<double> run(Features features) const;

 private:
  std::vector<std::vector<int>> units_;
  std::vector<std::string> names_;
};

}  // namespace arcbatt::learn
