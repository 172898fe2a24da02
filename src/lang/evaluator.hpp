#pragma once

#include <cstdint>
#include <memory>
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
  Value closure_of(const Term& function);
  Value call(const Term& body, Value argument);
  void bound_memory();

  std::span<const arc::Grid> inputs_;
  Machine machine_;
  std::unordered_map<std::uint64_t, std::optional<Value>> known_;
  std::vector<Value> stack_;
  std::uint64_t work_ = 0;
  std::vector<Term> bodies_;  ///< Of the functions in `known_`, by their closures' numbers.
  /// It runs those, on one grid at a time. It counts them in `earlier_inputs_`, so that what it
  /// knows of one is not taken for the next.
  std::unique_ptr<Evaluator> inner_;
  std::size_t earlier_inputs_ = 0;
};

}  // namespace arcbatt::lang
