#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "engine/crossover.hpp"

namespace arcbatt::engine {

/// Where the first `items` of a batch run.
struct Share {
  std::size_t items = 0;
  bool on_card = false;
  bool is_trial = false;  ///< It goes there to be timed, not because that device is the better.
};

/// `--device auto` for one kind of work. It follows `crossover`, and keeps timing the device that
/// loses, for about a hundredth of the time. It reads no clock.
class Chooser {
 public:
  /// A launch costs some ten microseconds, in which the CPU does about this many of any item.
  static constexpr std::size_t kLeastItemsForCard = 64;

  /// A batch that is not `divisible` is always given out whole.
  [[nodiscard]] Share next(std::size_t items, bool divisible) const;
  void learn(const Share& share, std::uint64_t nanoseconds);

  [[nodiscard]] std::optional<std::size_t> least_items_for_card() const { return crossover_; }
  /// The largest batch that was timed on the card, or 0.
  [[nodiscard]] std::size_t largest_timed() const;
  /// Whether the card has had time to be tried on large batches, and has lost them.
  [[nodiscard]] bool card_has_lost() const;

 private:
  /// Batches within a factor of four of one another.
  struct SizeClass {
    Timing mean;  ///< Zero until it has been timed.
    bool is_warm = false;
  };

  static std::size_t class_of(std::size_t items);
  [[nodiscard]] double on_cpu(std::size_t items) const;
  [[nodiscard]] double at_most_on_card(std::size_t items) const;
  void learn_of_card(const Timing& timing, bool is_trial);

  Timing cpu_;  ///< Sums, in which older batches count for less.
  std::array<SizeClass, 33> card_;
  std::optional<std::size_t> crossover_;
  double spent_ = 0;  ///< Nanoseconds, on all batches.
  double lost_ = 0;   ///< Nanoseconds, by trials.
};

}  // namespace arcbatt::engine
