#pragma once

// The statements that a condition can make about what a cell senses.

#include <functional>
#include <span>
#include <vector>

#include "ops/senses.hpp"

namespace arcbatt::ops {

/// Facts 0 to 15 say that the reading is that value, or that a set of colours has it.
enum Fact : std::uint8_t {
  kIsClear = kClearBit,  ///< Or the number -1.
  kIsOwnColour,
  kIsMainColour,
  kIsOddColour,
  kIsNearestColour,
  kAsOpposite,  ///< Compared with the same sense along the opposite step.
  kOverOpposite,
  kUnderOpposite,
  kAsAcross,
  kOverAcross,
  kIsOdd,
  kIsThird,  ///< And the next two: the remainder by 3.
  kIsGreatest = kIsThird + 3,
  kIsLeast,
  kAtMostZero = 36,  ///< And its neighbours, for the bounds from -4 to 27.
};
constexpr int kFactCount = 64;

// These hold an item for each cell, of one layer or of several, in any order. Adding a layer puts
// each of its cells at its position. Colours are held as sets of `colour_bit`s.

/// What one probe reads. A number is held times 4, plus 2 if it is the greatest in its layer and 1
/// if it is the least. For that, clear cells are compared among themselves, and so are the others.
using Readings = std::vector<int>;
void add_readings(Senses& senses, Probe probe, std::span<const int> positions, Readings& readings);
constexpr int number_in(int reading) { return reading >> 2; }

/// The colours that facts name by their role.
struct RoleColours {
  explicit RoleColours(std::size_t cells) : own(cells), main(cells), odd(cells), nearest(cells) {}
  void add(Senses& senses, std::span<const int> positions);

  std::vector<int> own;
  std::vector<int> main;
  std::vector<int> odd;
  std::vector<int> nearest;
};

/// All that the facts about one probe depend on. A fact needs only the parts that it names.
struct Evidence {
  bool is_number = false;
  const Readings* ahead = nullptr;
  const Readings* opposite = nullptr;
  const Readings* left = nullptr;
  const Readings* right = nullptr;
  const RoleColours* roles = nullptr;
};

/// Calls `use(test)`, where `test(n)` says whether the fact holds of the cell at position n.
template <class Use>
void with_fact_test(const Evidence& evidence, int fact, Use use) {
  const int* const v = evidence.ahead->data();
  const auto by = [&](const std::vector<int>& others, auto test) {
    use([v, test, other = others.data()](std::size_t n) { return test(v[n], other[n]); });
  };
  const auto never = [](std::size_t) { return false; };
  if (!evidence.is_number) {
    const auto meets = [](int a, int b) { return (a & b) != 0; };
    const auto shares_colour = [](int a, int b) {
      return (a & b & (colour_bit(kNoColour) - 1)) != 0;
    };
    if (fact <= kIsClear) return use([=](std::size_t n) { return (v[n] & 1 << fact) != 0; });
    switch (fact) {
      case kIsOwnColour: return by(evidence.roles->own, meets);
      case kIsMainColour: return by(evidence.roles->main, meets);
      case kIsOddColour: return by(evidence.roles->odd, meets);
      case kIsNearestColour: return by(evidence.roles->nearest, shares_colour);
      case kAsOpposite: return by(*evidence.opposite, shares_colour);
      default: return use(never);
    }
  }
  const auto number = [=](std::size_t n) { return number_in(v[n]); };
  if (fact <= kIsClear) {
    return use(
        [=, value = fact == kIsClear ? -1 : fact](std::size_t n) { return number(n) == value; });
  }
  if (fact > kIsLeast) return use([=](std::size_t n) { return number(n) <= fact - kAtMostZero; });
  const auto by_greater = [&](const Readings* a, const Readings* b, auto test) {
    use([=, one = a->data(), other = b->data()](std::size_t n) {
      return test(number(n), number_in(one[n] > other[n] ? one[n] : other[n]));
    });
  };
  const auto has_bit = [&](int bit) { use([=](std::size_t n) { return (v[n] & bit) != 0; }); };
  const Readings* const opposite = evidence.opposite;
  switch (fact) {
    case kAsOpposite: return by_greater(opposite, opposite, std::equal_to());
    case kOverOpposite: return by_greater(opposite, opposite, std::greater());
    case kUnderOpposite: return by_greater(opposite, opposite, std::less());
    case kAsAcross: return by_greater(evidence.left, evidence.right, std::equal_to());
    case kOverAcross: return by_greater(evidence.left, evidence.right, std::greater());
    case kIsOdd: return has_bit(4);
    case kIsThird:
    case kIsThird + 1:
    case kIsThird + 2:
      return use([=, rest = static_cast<unsigned>(fact - kIsThird)](std::size_t n) {
        return static_cast<unsigned>(number(n) + 3 * kLongestSide) % 3 == rest;
      });
    case kIsGreatest: return has_bit(2);
    case kIsLeast: return has_bit(1);
    default: return use(never);
  }
}

/// Clears the byte of each cell of which the fact's truth is not `holds`.
void keep_cells_with(Senses& senses, Probe probe, int fact, bool holds,
                     std::span<std::uint8_t> cells);

}  // namespace arcbatt::ops
