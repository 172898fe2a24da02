#pragma once

// Finding the places in a grid that a model suits. `matches_family` has the help.

#include <cstdint>
#include <vector>

#include "ops/features.hpp"

namespace arcbatt::ops {

/// What may be done to a model to make it suit a place.
enum class Freedom : std::uint8_t {
  kAsItIs,
  kAnyTurn,
  kAnyRotation,
  kAnyScale,
  kAnyTurnAndScale,
  kEnd,
};

/// How the colours of a copy may differ from its model's.
enum class Likeness : std::uint8_t { kSameColours, kSameMarks, kAnyColours, kEnd };

enum class Strictness : std::uint8_t { kLoosely, kWithRoom, kExactly, kEnd };

/// A model, turned, scaled and coloured to suit a place.
struct Copy {
  int model = 0;
  Offset corner;
  Grid picture;
};

/// What a search found, in the order to draw it. One that would take too long finds nothing.
struct Copies {
  std::vector<Copy> list;
  std::uint64_t work = 0;  ///< In cells looked at.
};

/// The objects of a scene that serve as models, and what may be done to them.
struct Models {
  const Scene& scene;
  Chosen chosen;
  Freedom freedom = Freedom::kAsItIs;
};

// The grids have the shape of the scene's layer.
Copies completions(const Models& models, const Grid& clues, Likeness likeness);
Copies matches(const Models& models, const Grid& keys, const Grid& ground, Strictness strictness);
Copies dockings(const Models& pieces, const Grid& walls, Strictness strictness);

const Word& word_for(Freedom freedom);
const Word& word_for(Likeness likeness);
const Word& word_for(Strictness strictness);

}  // namespace arcbatt::ops
