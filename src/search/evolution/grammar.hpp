#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "search/evolution/genome.hpp"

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
  struct Gap {
    Operand atom = kNothing;
    Hole hole = Hole::kUnknown;
  };

  Genome genome;
  std::vector<Gap> gaps;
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

  explicit Grammar(Vocabulary& vocabulary);

  const Choices& operator[](Hole hole) const { return choices_[static_cast<std::size_t>(hole)]; }
  /// The primitives whose annotations overlap with this one's.
  [[nodiscard]] const std::vector<Operand>& kin(lang::PrimitiveId id) const { return kin_[id]; }
  /// For the argument at `position` among a step's parts.
  [[nodiscard]] Hole role(const Step& step, std::size_t position) const;

 private:
  void read_productions(Vocabulary& vocabulary);
  void study_primitives(Vocabulary& vocabulary);
  [[nodiscard]] lang::PrimitiveId primitive_at(Operand operand) const;

  const Vocabulary& vocabulary_;
  std::deque<Production> productions_;
  std::vector<Choices> choices_;
  std::vector<std::vector<Operand>> kin_;  ///< By primitive.
  std::vector<std::vector<Hole>> roles_;   ///< By primitive, then by parameter.
};

/// The hole in which a production that fills `hole` takes the value that it wraps.
inline Hole wrapped_by(Hole hole) {
  return hole == Hole::kEdit || hole == Hole::kFrame ? Hole::kGrid : hole;
}

}  // namespace arcbatt::search::evolution
