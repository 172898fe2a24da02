#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "search/evolution/program.hpp"

namespace arcbatt::search::evolution {

/// What an argument is for. grammar.tsv has further holes, whose numbers follow these.
enum class Hole : std::uint8_t {
  kUnknown,
  kGrid,
  kEdit,
  kFrame,
  kGrids,
  kPatch,
  kObject,
  kObjects,
  kInk,  ///< A colour to draw in.
  kHue,  ///< A colour to look for.
  kColour,
  kNumber,
  kSelector,
  kFlag,
  kVector,
  kDirection,
  kSize,
  kKey,
  kTest,
  kMap,
  kColourFact,
  kNumberFact,
  kSizeFact,
};

/// A rule of the grammar: an expression with holes.
struct Production {
  Term term;
  std::vector<Hole> holes;  ///< What `_0`, `_1` and so on are for.
};

/// What variation knows of the language: its productions, and which primitives are alike.
class Grammar {
 public:
  /// The ways to fill a hole, each as often as its weight.
  struct Choices {
    std::vector<const Production*> all;
    std::vector<const Production*> simple;  ///< Whose holes are quickly filled.
    std::vector<const Production*>
        wrapping;  ///< With a hole for a value of the kind that they give.
  };

  Grammar();

  const Choices& operator[](Hole hole) const { return choices_[static_cast<std::size_t>(hole)]; }
  /// The primitives whose annotations overlap with this one's.
  [[nodiscard]] const std::vector<Term>& kin(lang::PrimitiveId id) const { return kin_[id]; }
  /// For the argument at `position` among a call's parts.
  [[nodiscard]] Hole role(const Term& call, std::size_t position) const;

 private:
  void read_productions();
  void study_primitives();

  std::deque<Production> productions_;
  std::vector<Choices> choices_;
  std::vector<std::vector<Term>> kin_;    ///< By primitive.
  std::vector<std::vector<Hole>> roles_;  ///< By primitive, then by parameter.
};

/// The hole in which a production that fills `hole` takes the value that it wraps.
inline Hole wrapped_by(Hole hole) {
  return hole == Hole::kEdit || hole == Hole::kFrame ? Hole::kGrid : hole;
}

}  // namespace arcbatt::search::evolution
