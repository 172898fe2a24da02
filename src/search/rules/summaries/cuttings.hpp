#pragma once

// Outputs that take more than one figure: two combined, or one of several.

#include <cstddef>
#include <unordered_set>
#include <vector>

#include "search/rules/summaries/finisher.hpp"

namespace arcbatt::search::summaries {

/// Keeps the figures that were cut from the inputs, and offers their combinations.
class CropCombiner {
 public:
  CropCombiner(const RuleContext& context, const Catalogue& catalogue, Finisher& finisher)
      : context_(context), catalogue_(catalogue), finisher_(finisher) {}

  /// Keeps the figure, and if it is of few bits then also its parts and its turns.
  void keep(const Figure& figure);
  /// Offers each new pair of about `bits` or fewer, that can give the outputs' shape.
  void combine(double bits);
  /// For outputs that are different cuttings in different demos.
  void choose();

 private:
  struct Cutting {
    std::vector<Grid> grids;
    Term term;
    double bits = 0;
    bool has_output_shape = false;
    std::vector<bool> is_paired{};
  };

  /// Returns whether it is new.
  bool add(std::vector<Grid> grids, const Term& term, double bits);
  void pair(const Cutting& base, const Cutting& other);
  /// A copy of the tile for each cell of the plan, if that gives the outputs' shape.
  void multiply(const Cutting& plan, const Cutting& tile);
  void keep_windows();

  const RuleContext& context_;
  const Catalogue& catalogue_;
  Finisher& finisher_;
  std::vector<Cutting> cuttings_;
  std::unordered_set<std::uint64_t> seen_;
};

}  // namespace arcbatt::search::summaries
