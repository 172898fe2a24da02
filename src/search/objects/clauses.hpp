#pragma once

#include <cstdint>
#include <vector>

#include "learn/decision_list.hpp"
#include "search/objects/actions.hpp"

namespace arcbatt::search::objects {

/// One rule of a plan: the chosen objects do one action, in some colours.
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

/// A decision list over the goal's cells: each clause lies over those after it, and is right
/// wherever it shows. Its base is 1 if the shielded cells lie over all.
using Plan = learn::DecisionList<Clause>;

/// What the rest of a plan is likely to cost, in bits.
inline double bits_to_go(const Goal& goal, int left) {
  return left <= 0 ? 0 : 6 + 80.0 * left / goal.total;
}

/// The clauses that take `plan` furthest for their bits, and leave it under `most_bits`. It weighs
/// about `breadth` actions fully, and none of the table that is `barred`.
std::vector<Clause> next_clauses(const Goal& goal, const Plan& plan, const Actions& actions,
                                 const ObjectTable* barred, std::size_t breadth, double most_bits,
                                 Budget& budget);

}  // namespace arcbatt::search::objects
