// Completing figures to symmetric ones, or finding the cells that spoil their symmetry.

#include "ops/symmetry.hpp"
#include "search/patterns/demo_matcher.hpp"

namespace arcbatt::search::patterns {
namespace {

/// Those that need no anchor.
constexpr int kGroups = static_cast<int>(Group::kFacingSide);

LazyTerm group_named(int group) { return named("MIRROR_SIDEWAYS", group); }

/// Whether the demos change only cells of the commonest colour, or only the others.
bool changes_only(const DemoMatcher& matcher, bool ground_cells) {
  return matcher.in_every_demo([&](std::size_t demo) {
    const Grid& given = matcher.input().on(demo);
    const Colour ground = Census(given).commonest();
    return std::ranges::equal(given.cells, matcher.output(demo).cells, [&](Colour from, Colour to) {
      return from == to || (from == ground) == ground_cells;
    });
  });
}

/// Whether `layer` differs from the input in the cells that the first demo changes, or in most.
bool changes_alike(const DemoMatcher& matcher, const Grid& layer) {
  const Grid& given = matcher.input().on(0);
  if (!same_shape(layer, given)) return false;
  int wanted = 0, wrong = 0;
  for (std::size_t n = 0; n < given.cells.size(); ++n) {
    const bool changes = given.cells[n] != matcher.output(0).cells[n];
    wanted += changes ? 1 : 0;
    wrong += changes != (layer.cells[n] != kClear && layer.cells[n] != given.cells[n]) ? 1 : 0;
  }
  return 2 * wrong <= wanted;
}

bool offer_drawing(DemoMatcher& matcher, const LazyTerm& layer) {
  return matcher.wants(layer.bits()) && changes_alike(matcher, layer.on(0)) &&
         matcher.offer_recoloured(over(matcher.input(), layer));
}

std::vector<LazyTerm> single_colours(const DemoMatcher& matcher, const LazyTerm& ink) {
  std::vector<LazyTerm> layers;
  const Colour ground = Census(matcher.input().on(0)).commonest();
  for (const Colour colour : matcher.constant_colours()) {
    if (colour == ground) continue;
    matcher.add_distinct(layers, call("only", {matcher.input(), colour}).costing(3));
  }
  for (const int rank : {-1, 0}) matcher.add_distinct(layers, call("only_rank", {ink, rank}));
  return layers;
}

/// Every group is tried even when one fits, as they may differ on a test input.
bool mirror_about(DemoMatcher& matcher, const LazyTerm& layer, const LazyTerm& anchors,
                  Reading reading) {
  for (int group = 0; group < kGroups; ++group) {
    offer_drawing(matcher, call("symmetrise", {layer, group_named(group), anchors, reading}));
  }
  return matcher.has_fit();
}

void add_images(DemoMatcher& matcher, const LazyTerm& ink) {
  mirror_about(matcher, ink, matcher.input(), Reading::kWhole);
  for (const Reading reading :
       {Reading::kWhole, Reading::kMixedCorners, Reading::kNearby, Reading::kByColour}) {
    mirror_about(matcher, ink, ink, reading);
    for (int group = 0; group < kGroups; ++group) {
      offer_drawing(matcher, call("complete_symmetry", {ink, group_named(group), reading}));
    }
  }
  std::vector<LazyTerm> anchors = single_colours(matcher, ink);
  for (const LazyTerm& colour : anchors) {
    if (mirror_about(matcher, colour, matcher.input(), Reading::kWhole)) return;
  }
  matcher.add_distinct(anchors, call("largest_blocks", {ink}));
  for (const LazyTerm& anchor : anchors) {
    for (const Reading reading : {Reading::kWhole, Reading::kCorners}) {
      if (mirror_about(matcher, ink, anchor, reading)) return;
      if (mirror_about(matcher, call("outside", {ink, anchor}).costing(2), anchor, reading)) return;
    }
  }
}

/// Figures that are mirrored in a line or against a marker. The figure or the marker may vanish.
void reflect(DemoMatcher& matcher, const LazyTerm& ink) {
  const LazyTerm ground = call("wash", {matcher.input(), matcher.input()}).costing(1);
  const std::vector<LazyTerm> colours = single_colours(matcher, ink);
  const auto try_mirrors = [&](const LazyTerm& figure, const LazyTerm& anchor) {
    for (const Group group : {Group::kEitherWay, Group::kFacingSide}) {
      const LazyTerm both = call(
          "symmetrise", {figure, group_named(static_cast<int>(group)), anchor, Reading::kCorners});
      if (!matcher.wants(both.bits()) || both.on(0).cells.empty() || both.on(0) == figure.on(0))
        continue;
      const LazyTerm images = call("outside", {both, figure}).costing(2);
      const LazyTerm rest = over(ground, call("outside", {matcher.input(), figure}).costing(1));
      offer_drawing(matcher, both);
      matcher.offer_recoloured(over(ground, both));
      matcher.offer(over(rest, images));
    }
  };
  for (const LazyTerm& anchor : colours) {
    try_mirrors(call("outside", {ink, anchor}).costing(2), anchor);
    if (Census(ink.on(0)).colours() <= 2) continue;
    for (const LazyTerm& figure : colours) {
      if (&figure != &anchor) try_mirrors(figure, anchor);
    }
  }
}

void mark_asymmetry(DemoMatcher& matcher, const LazyTerm& ink) {
  const LazyTerm mark = LazyTerm(kColours - 1).costing(0);
  for (const Reading reading : {Reading::kWhole, Reading::kMixedCorners}) {
    for (int group = 0; group < kGroups; ++group) {
      const LazyTerm odd = call("asymmetry", {ink, group_named(group), reading});
      for (const LazyTerm& cells : {odd, call("outside", {ink, odd}).costing(2)}) {
        if (offer_drawing(matcher, call("tint", {cells, mark}).costing(0))) return;
      }
    }
  }
}

}  // namespace
}  // namespace arcbatt::search::patterns

void arcbatt::search::deduce_symmetric_figures(const RuleContext& context) {
  if (!context.problem.keeps_shape()) return;
  patterns::DemoMatcher matcher(context);
  const patterns::LazyTerm ink = patterns::call("foreground", {matcher.input()}).costing(2);
  if (patterns::changes_only(matcher, true)) {
    patterns::add_images(matcher, ink);
  } else if (patterns::changes_only(matcher, false)) {
    patterns::mark_asymmetry(matcher, ink);
  }
  if (!matcher.has_fit()) patterns::reflect(matcher, ink);
}
