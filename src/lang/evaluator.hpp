#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/meter.hpp"
#include "dsl/machine.hpp"
#include "lang/term.hpp"

namespace arcbatt::lang {

/// Runs terms on some grids by the plain definitions. A search's proposals have most of their parts
/// in common, so it remembers what each part gave.
class Evaluator {
 public:
  /// The grids must outlive it.
  explicit Evaluator(std::span<const arc::Grid> inputs) : inputs_(inputs) {}

  /// The result is empty where the term fails, or gives no grid.
  arc::Grid run(const Term& term, std::size_t input, Meter& meter);
  std::vector<arc::Grid> run(const Term& term, Meter& meter);

 private:
  std::optional<dsl::Value> value_of(const Term& term, std::size_t input);

  std::span<const arc::Grid> inputs_;
  dsl::Machine machine_;
  std::unordered_map<std::uint64_t, std::optional<dsl::Value>> known_;
  std::vector<dsl::Value> stack_;
  std::uint64_t work_ = 0;
};

}  // namespace arcbatt::lang
