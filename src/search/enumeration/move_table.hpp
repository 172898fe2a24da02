#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "search/enumeration/values.hpp"

namespace arcbatt::search {

/// A value's kind is its sort, and whether it is framed.
inline constexpr std::size_t kValueKinds = 2 * static_cast<std::size_t>(Sort::kEnd);
inline std::size_t kind_of(Sort sort, bool is_framed) {
  return 2 * static_cast<std::size_t>(sort) + (is_framed ? 1 : 0);
}

/// The moves of one cost on one kind of value.
struct Moves {
  std::vector<Move> list;
  std::optional<std::uint32_t> sent;

  /// The number of the first. They go to the device when first needed.
  std::uint32_t first(Values& values) {
    if (!sent) sent = values.add_moves(list);
    return *sent;
  }
};

/// The moves that the steps make on one problem, by their bits and the kind of value that they
/// take.
class MoveTable {
 public:
  /// What the steps may take beside their value.
  struct Operands {
    std::vector<StepArgument> colours;
    std::vector<StepArgument> shapes;
    ValueId model = kInputValue;  ///< What the `shapes` read.
    std::vector<ValueId> parts;   ///< The figure first.
  };
  struct Costs {
    int dearest = 0;  ///< No move has more bits.
    /// Added to a step that leaves the outputs' shapes, and to one that does not lead towards them.
    int leaving = 0;
    int dawdling = 0;
  };

  MoveTable(Values& values, Operands operands, Costs costs)
      : values_(values), operands_(std::move(operands)), costs_(costs), moves_(costs.dearest + 1) {}

  /// Adds the step's moves, as if it had these bits.
  void add(const BoardStep& step, int bits);

  [[nodiscard]] int dearest() const { return costs_.dearest; }
  Moves& at(int bits, std::size_t kind) { return moves_.at(bits)[kind]; }

 private:
  void file(const BoardStep& step, Move move);

  Values& values_;
  Operands operands_;
  Costs costs_;
  std::vector<std::array<Moves, kValueKinds>> moves_;
};

}  // namespace arcbatt::search
