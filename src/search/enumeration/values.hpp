#pragma once

// The distinct values that the enumeration has met. A value is one layer for each input of a
// problem. Its cells stay on the device, and the host has a short record of how it was made. A
// *seed* is a value that the host supplies, such as the input or a near miss. A *framed* value has
// the outputs' shapes on the demos.

#include <cstdint>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "kernels/search/runner.hpp"
#include "search/enumeration/steps.hpp"

namespace arcbatt::search {

using ValueId = std::uint32_t;
constexpr ValueId kNoValue = UINT32_MAX;
/// The input is planted first.
constexpr ValueId kInputValue = 0;

/// The host's record of one value: the step that made it, and from what.
struct Value {
  kernels::search::Found found{};
  std::uint32_t step = 0;
  ValueId first = kNoValue;   ///< What the step read as `I`. A seed read the input itself.
  ValueId second = kNoValue;  ///< What it read as `J`.
  std::int16_t bits = 0;
  Sort sort = Sort::kFull;

  [[nodiscard]] bool is_seed() const { return first == kNoValue; }
  [[nodiscard]] bool is_framed() const {
    return (found.flags & kernels::search::Found::kIsFramed) != 0;
  }
  [[nodiscard]] bool is_right() const {
    return (found.flags & kernels::search::Found::kIsRight) != 0;
  }
};

/// A step, with a value for its `J`.
struct Move {
  std::uint32_t step = 0;
  ValueId second = kNoValue;
  int bits = 0;
};

/// The enumeration's table of distinct values. Moves are planned here, and then run as one batch.
class Values {
 public:
  /// Whether a problem's grids fit boards, and are few enough.
  static bool can_hold(const Problem& problem);

  /// It keeps at most `most` values, and fewer if they would take over `bytes` of the arena. It
  /// needs all of the arena until `finish`.
  Values(kernels::search::Arena& arena, const Problem& problem, std::size_t most,
         std::size_t bytes);

  std::uint32_t add_step(BoardStep step);
  [[nodiscard]] const BoardStep& step(std::uint32_t number) const { return steps_[number]; }
  /// Sends `moves` to the device, and returns the number of the first.
  std::uint32_t add_moves(std::span<const Move> moves);

  /// Plans so many moves, from `first_move`, on a value.
  void plan(ValueId value, std::uint32_t first_move, std::uint32_t moves);
  [[nodiscard]] std::size_t planned() const { return items_; }
  /// How many items a batch may have.
  [[nodiscard]] std::size_t batch_room() const;
  /// Runs what is planned as one batch, and adds the new values in the order of the plan. Where
  /// memory has ended, results are tested and not kept. It returns those that are right.
  std::vector<Value> run(Budget& budget);
  /// The value that `term` gives as `grids`. It is `kNoValue` if it is not new, or has no place.
  ValueId add_seed(const Term& term, int bits, std::span<const arc::Grid> grids, Budget& budget);
  /// Gives the rest of the arena back.
  void finish();

  [[nodiscard]] ValueId size() const { return static_cast<ValueId>(values_.size()); }
  const Value& operator[](ValueId id) const { return values_[id]; }
  [[nodiscard]] Term term_of(const Value& value) const;

  /// On the device: the words in which values have their places, and the place of the outputs.
  [[nodiscard]] const std::uint32_t* words() const { return store_.words; }
  [[nodiscard]] std::uint32_t outputs() const { return outputs_; }

 private:
  /// How many more values surely fit.
  [[nodiscard]] std::size_t room() const;
  std::uint32_t put(std::span<const arc::Grid> grids);
  std::vector<Value> launch(bool stores, Budget& budget);

  kernels::search::Arena& arena_;
  int demos_;
  int grids_;
  std::size_t most_;
  std::size_t most_items_;
  kernels::search::Store store_;
  kernels::search::Found* found_;
  kernels::search::Expansion* device_expansions_;
  kernels::board::Step* device_steps_;
  kernels::search::Move* device_moves_;
  std::size_t capacity_ = 0;  ///< In words.
  std::uint32_t used_ = 0;
  std::uint32_t outputs_ = 0;

  std::vector<BoardStep> steps_;
  std::size_t steps_sent_ = 0;
  std::vector<Move> moves_;
  std::vector<Value> values_;
  std::vector<kernels::search::Expansion> expansions_;
  std::vector<ValueId> expanded_;  ///< The value of each.
  std::size_t items_ = 0;
};

}  // namespace arcbatt::search
