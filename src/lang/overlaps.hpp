#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "arc/grid.hpp"
#include "lang/graph.hpp"
#include "lang/machine.hpp"

namespace arcbatt::lang {

/// What a result is wanted for.
struct Purpose {
  const arc::Grid* expected = nullptr;  ///< If given, only for comparing with this.
  bool counts_cells = true;             ///< Otherwise one wrong cell is as good as many.
};

/// The places at which `paint` was given several colours, so that Python's order of a set decides.
/// Each gets a *mark*: a colour that stands for any of those. If the rest of the program only moves
/// and covers cells, the marks in its result say all that the order could change.
class Overlaps {
 public:
  /// Whether `steps` start with a `paint` whose colours none of the others reads.
  static bool can_mark(const Graph& graph, std::span<const Step> steps);

  /// `paint`, with marks. Nothing unless `args` are a flat grid and an object.
  std::optional<Value> paint(Machine& machine, Arguments args);

  [[nodiscard]] bool empty() const { return colours_.empty(); }

  /// Whether the order could change what is wanted of `result`.
  [[nodiscard]] bool could_change(Value result, Purpose purpose) const;

 private:
  std::int8_t mark_for(std::uint32_t colours);

  std::vector<std::uint32_t> colours_;  ///< What each mark stands for, as bits.
};

}  // namespace arcbatt::lang
