#pragma once

#include <cstdint>
#include <vector>

#include "search/objects/actions.hpp"

namespace arcbatt::search::objects {

/// Some objects do one thing, in some colours.
struct Clause {
  enum class Paint : std::uint8_t { kOwn, kColour, kBackground, kInk, kTable };

  const Action* action = nullptr;
  Paint paint = Paint::kOwn;
  Colour colour = 0;
  const Column* column = nullptr;  ///< The ink, or the table's keys.
  double bits = 0;
  int gain = 0;
  Choice choice{};
  ObjectSet drawing{};  ///< Those of the choice that the paint has a colour for.
  arc::Grid table{};    ///< Its rows are (value, colour).
};

/// A decision list over cells: each clause lies over those after it, and is right wherever it
/// shows.
struct Plan {
  std::vector<Clause> clauses;
  std::vector<std::uint8_t> covered;  ///< For each cell of the goal.
  bool is_shielded = false;
  double bits = 0;
  int left = 0;                         ///< The worth of the cells that are still wrong.
  const ObjectTable* barred = nullptr;  ///< No clause may use it.
};

/// What the rest of a plan is likely to cost, in bits.
inline double bits_to_go(const Goal& goal, int left) {
  return left <= 0 ? 0 : 6 + 80.0 * left / goal.total;
}

/// The clauses that take `plan` furthest for their bits, and leave it under `most_bits`. It weighs
/// about `breadth` actions fully.
std::vector<Clause> next_clauses(const Goal& goal, const Plan& plan, const Actions& actions,
                                 std::size_t breadth, double most_bits, Meter& meter);

}  // namespace arcbatt::search::objects
