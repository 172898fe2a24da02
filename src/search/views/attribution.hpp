#pragma once

#include <vector>

#include "ops/pieces.hpp"

namespace arcbatt::search {

/// A guess at which of a pair's objects each change is due to.
struct Attribution {
  Attribution(const arc::Grid& input, const arc::Grid& output, const ops::Splitter& pieces);

  /// For each cell that changes, an object. The others have `Objects::kNone`.
  std::vector<int> causes;
  /// For each object: whether its changes meet another's, so that some may be hidden or not its
  /// own.
  std::vector<bool> is_tangled;
  /// The least margin round its object's box that holds each change.
  int margin = 0;
  bool covers_others = false;  ///< Some object is drawn over by another.
};

}  // namespace arcbatt::search
