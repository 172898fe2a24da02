// The layers, readings and measures that a catalogue starts from, with their bits.

#include "search/rules/summaries/selections.hpp"

namespace arcbatt::search::summaries {
namespace {

using ops::Feature;
using ops::Reading;
using ops::Relation;
using ops::Tie;

struct Pattern {
  const char* text;
  double bits;
};

/// `_0` is the figure: all but the background.
constexpr std::array<Pattern, 27> kLayers = {{
    {"_0", 0},
    {"foreground(I)", 1},
    {"without(I, 0)", 1},
    {"I", 3},
    {"foreground(_0)", 4},
    {"only_rank(I, -1)", 4},
    {"only_rank(I, 1)", 5},
    {"between_lines(I)", 4},
    {"framed_parts(_0)", 4},
    {"framed_parts(I)", 5},
    {"blocks(_0, (2, 2))", 5},
    {"blocks(without(I, 0), (2, 2))", 6},
    {"blocks(without(I, 0), (3, 3))", 8},
    {"largest_solid(I)", 6},
    {"within(I, zones(_0, MIXED_BY_CORNERS, WHOLE_BOX, 0))", 6},
    {"without_rank(_0, -1)", 6},
    {"only_rank(I, 0)", 7},
    {"within(I, enclosed(_0))", 7},
    {"foreground(between_lines(I))", 7},
    {"outside(_0, lone_cells(_0, STRAIGHT_WAYS))", 7},
    {"odd_cells(_0, MIXED_BY_CORNERS)", 8},
    {"outside(_0, framed_parts(_0))", 8},
    {"within(I, dense_blocks(I))", 8},
    {"dense_blocks(_0)", 8},
    {"within(I, zones(only_rank(I, -1), BY_CORNERS, WHOLE_BOX, 1))", 9},
    {"cut_at_lines(I, BROKEN_LINES, CLEAR)", 8},
    {"foreground(outside(I, cut_at_lines(I, BROKEN_LINES, CLEAR)))", 8},
}};

constexpr std::array<std::pair<Reading, double>, 10> kReadings = {{
    {Reading::kWhole, 0},
    {Reading::kMixedCorners, 1},
    {Reading::kCorners, 1.5},
    {Reading::kByColour, 1.5},
    {Reading::kSides, 2},
    {Reading::kMixedSides, 2},
    {Reading::kNearby, 4},
    {Reading::kCells, 6},
    {Reading::kRows, 7},
    {Reading::kColumns, 7},
}};

}  // namespace

Layers& Catalogue::add_layers(const Term& term, double bits) {
  return layers_.emplace_back(Layers{term, bits, {}});
}

void Catalogue::list_sources() {
  const Term figure = figure_of(problem_);
  for (const Pattern& pattern : kLayers) add_layers(term(pattern.text, {figure}), pattern.bits);
  budget_.spend(kLayers.size());
  for (const int colour : shared_colours_) {
    add_layers(Term::call("only", {Term(), colour}), 4);
    add_layers(Term::call("without", {figure, colour}), 5);
    add_layers(Term::call("without", {Term(), colour}), 6);
  }
  for (Layers& layers : layers_) {
    for (const auto& [reading, bits] : kReadings) {
      sources_.push_back({&layers, reading, layers.bits + bits});
    }
  }
}

void Catalogue::list_measures() {
  for (int n = 0; n < static_cast<int>(Feature::kEnd); ++n) {
    const ops::Word& word = ops::word_for(static_cast<Feature>(n));
    measures_.push_back({{n}, Tie::kEnd, nullptr, word.kind, static_cast<double>(word.bits)});
  }
  for (const Relation relation :
       {Relation::kNearest, Relation::kTouching, Relation::kEnclosing, Relation::kEnclosed,
        Relation::kSameShape, Relation::kSameProfile, Relation::kSameColour, Relation::kInLine}) {
    for (const Feature feature : {Feature::kColour, Feature::kSize}) {
      measures_.push_back({ops::trait(feature, relation), Tie::kEnd, nullptr,
                           ops::word_for(feature).kind,
                           5.0 + ops::word_for_step(static_cast<int>(relation)).bits});
    }
  }
  const auto add_ties = [&](const Term& marks, double bits, Tie end) {
    Layers* const layers = &add_layers(marks, bits);
    for (int n = 0; n < static_cast<int>(end); ++n) {
      measures_.push_back(
          {{}, static_cast<Tie>(n), layers, ops::Kind::kAmount, bits + ops::kTieWords[n].bits});
    }
  };
  const Term figure = layers_[0].term;
  add_ties(figure, 2, Tie::kEnd);
  add_ties(term("only_rank(I, -1)"), 3, Tie::kOwnColour);
  add_ties(term("only_rank(I, 1)"), 5, Tie::kCellsTouching);
  add_ties(term("lone_cells(_0, ALL_WAYS)", {figure}), 4, Tie::kCovered);
  add_ties(term("having(_0, MIXED_BY_CORNERS, (SIZE, FROM_LOWEST), 0)", {figure}), 5,
           Tie::kCovered);
  add_ties(term("having(_0, MIXED_BY_CORNERS, (SIZE, FROM_HIGHEST), 0)", {figure}), 5,
           Tie::kCovered);
  for (const int colour : shared_colours_) {
    add_ties(Term::call("only", {Term(), colour}), 3, Tie::kOwnColour);
  }
  std::ranges::stable_sort(measures_, {}, &Measure::bits);
}

}  // namespace arcbatt::search::summaries
