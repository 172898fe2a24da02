#pragma once

// The last steps of a summary, which are deduced from the outputs: a turn or a new shape, and then
// new colours.

#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "search/rules/summaries/selections.hpp"

namespace arcbatt::search::summaries {

/// The bits that every summary has before its choices are counted.
constexpr double kSummaryBits = 11;

/// An expression that gives a wanted colour, number or shape on every demo.
struct Explanation {
  Term term;
  double bits = 0;
};
/// The likeliest first.
using Explanations = std::vector<Explanation>;

/// A picture for each input, made only when needed, as most are rejected on the first.
struct Figure {
  std::function<Grid(std::size_t)> make;
  std::function<Term()> term;
  double bits = 0;
};

/// Takes candidate figures, deduces their last steps, and proposes the programs.
class Finisher {
 public:
  /// In a list of wanted values, one that does not matter.
  static constexpr int kAny = -2;

  Finisher(const RuleContext& context, const Catalogue& catalogue)
      : context_(context), catalogue_(catalogue) {}

  /// Proposes `figure` with any last steps that turn it into the outputs.
  void offer(const Figure& figure);
  void offer(const Term& term, double bits);
  /// Tries again the figures whose colours or shapes the catalogue could not yet explain.
  void retry();
  void propose_near_misses();

  /// Expressions that have the wanted value on each demo.
  [[nodiscard]] Explanations explain_colour(const std::vector<int>& wanted) const;
  [[nodiscard]] Explanations explain_amount(const std::vector<int>& wanted) const;
  /// Proposes `pattern` with the likeliest explanation in each hole, and with each one's rivals.
  void propose(std::string_view pattern, const std::vector<Explanations>& holes, double bits);

 private:
  /// For clear and then each colour, what the output has in its place.
  using ColourMap = std::array<int, ops::kColours + 1>;
  /// A figure that has the outputs' pattern once it is turned or refitted.
  struct Match {
    Term term;
    double bits = 0;
    int step = 0;
    std::vector<ops::Offset> shapes{};
    std::vector<ColourMap> maps{};
  };

  static std::optional<ColourMap> map_colours(const Grid& figure, int step, const Grid& output);
  void note_near_miss(const Figure& figure, const std::vector<Grid>& grids, int step);
  /// Returns whether every part was explained.
  bool finish(const Match& match);
  [[nodiscard]] Explanations explain_shape(const Match& match) const;
  [[nodiscard]] Explanations explain_side(const Match& match, bool is_height) const;
  [[nodiscard]] Explanations explain_inks(const Match& match) const;
  [[nodiscard]] std::optional<Explanation> explain_legend(const Match& match) const;

  const RuleContext& context_;
  const Catalogue& catalogue_;
  std::unordered_map<std::uint64_t, double> offered_;
  std::unordered_set<std::string> proposed_;
  std::vector<Match> unfinished_;
  std::vector<std::pair<double, Match>> near_misses_;
};

/// Draws numbers and colours: as plain grids, as so many places, or by a table of outputs.
void depict_quantities(const RuleContext& context, const Catalogue& catalogue, Finisher& finisher);
/// For bar charts in which each colour has a place of its own.
void chart_colours(const Problem& problem, Finisher& finisher);
/// Proposes to show on each input one of `pictures`, by the value of some quantity. `labels` has
/// the position of each demo's.
void choose_by_key(const RuleContext& context, const Catalogue& catalogue, Finisher& finisher,
                   const std::vector<int>& labels, const Explanations& pictures);
/// Puts a selection's objects together. With `order_bits` above 0 they are sorted first.
void assemble_selection(const RuleContext& context, Catalogue& catalogue, Finisher& finisher,
                        const Selection& selection, double order_bits);

}  // namespace arcbatt::search::summaries
