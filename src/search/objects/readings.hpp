#pragma once

// Which layers of a problem to read as objects, and how.

#include <deque>
#include <vector>

#include "search/objects/goal.hpp"
#include "search/objects/object_table.hpp"

namespace arcbatt::search::objects {

/// Makes an `ObjectTable` for each way to segment the inputs, as the search gets deep enough.
class Readings {
 public:
  Readings(const Problem& problem, const Goal& goal, Budget& budget);

  /// The distinct tables, the likeliest first, each as deep as a search of `depth` takes it.
  std::deque<ObjectTable>& tables(double depth);

 private:
  /// All of another layer's cells but one colour's, or just those. Clear is the commonest colour.
  struct Layer {
    int source = -1;  ///< Or else it is the input.
    Colour colour = ops::kClear;
    bool keeps_colour = false;
    Term term{};
    std::vector<arc::Grid> grids{};  ///< None until they are needed.
  };
  struct Way {
    int layer = 0;
    ops::Reading reading = ops::Reading::kSides;
    double bits = 0;
  };

  const Layer& layer(int position);
  void open(const Way& way);

  const Problem& problem_;
  Budget& budget_;
  std::vector<Layer> layers_;
  /// Those not yet opened, the likeliest last.
  std::vector<Way> ways_;
  Seen seen_;
  std::deque<ObjectTable> tables_;
};

}  // namespace arcbatt::search::objects
