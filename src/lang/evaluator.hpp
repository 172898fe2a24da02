#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/budget.hpp"
#include "lang/machine.hpp"
#include "lang/term.hpp"

namespace arcbatt::lang {

/// Runs terms on some grids by the plain definitions. A search's proposals have most of their parts
/// in common, so it remembers what each part gave.
class Evaluator {
 public:
  /// The grids must outlive it.
  explicit Evaluator(std::span<const arc::Grid> inputs) : inputs_(inputs) {}

  /// The result is empty where the term fails, or gives no grid.
  arc::Grid run(const Term& term, std::size_t input, Budget& budget);
  std::vector<arc::Grid> run(const Term& term, Budget& budget);

 private:
  std::optional<Value> value_of(const Term& term, std::size_t input);

  std::span<const arc::Grid> inputs_;
  Machine machine_;
  std::unordered_map<std::uint64_t, std::optional<Value>> known_;
  std::vector<Value> stack_;
  std::uint64_t work_ = 0;
};

}  // namespace arcbatt::lang
