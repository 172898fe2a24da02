// Completing figures to symmetric ones, or finding the cells that spoil their symmetry.

#include "ops/symmetry.hpp"
#include "search/patterns/desk.hpp"

namespace arcbatt::search::patterns {
namespace {

/// Those that need no anchor.
constexpr int kGroups = static_cast<int>(Group::kFacingSide);

Sketch group_named(int group) { return named("MIRROR_SIDEWAYS", group); }

/// Whether the demos change only cells of the commonest colour, or only the others.
bool changes_only(const Desk& desk, bool ground_cells) {
  return desk.in_every_demo([&](std::size_t demo) {
    const Grid& given = desk.input().on(demo);
    const Colour ground = Census(given).commonest();
    return std::ranges::equal(given.cells, desk.output(demo).cells, [&](Colour from, Colour to) {
      return from == to || (from == ground) == ground_cells;
    });
  });
}

/// Whether `layer` differs from the input in the cells that the first demo changes, or in most.
bool changes_alike(const Desk& desk, const Grid& layer) {
  const Grid& given = desk.input().on(0);
  if (!same_shape(layer, given)) return false;
  int wanted = 0, wrong = 0;
  for (std::size_t n = 0; n < given.cells.size(); ++n) {
    const bool changes = given.cells[n] != desk.output(0).cells[n];
    wanted += changes ? 1 : 0;
    wrong += changes != (layer.cells[n] != kClear && layer.cells[n] != given.cells[n]) ? 1 : 0;
  }
  return 2 * wrong <= wanted;
}

bool offer_drawing(Desk& desk, const Sketch& layer) {
  return desk.wants(layer.bits()) && changes_alike(desk, layer.on(0)) &&
         desk.offer_recoloured(over(desk.input(), layer));
}

std::vector<Sketch> single_colours(const Desk& desk, const Sketch& ink) {
  std::vector<Sketch> layers;
  const Colour ground = Census(desk.input().on(0)).commonest();
  for (const Colour colour : desk.constant_colours()) {
    if (colour == ground) continue;
    desk.add_distinct(layers, call("only", {desk.input(), colour}).costing(3));
  }
  for (const int rank : {-1, 0}) desk.add_distinct(layers, call("only_rank", {ink, rank}));
  return layers;
}

/// Every group is tried even when one fits, as they may differ on a test input.
bool mirror_about(Desk& desk, const Sketch& layer, const Sketch& anchors, Reading reading) {
  for (int group = 0; group < kGroups; ++group) {
    offer_drawing(desk, call("symmetrise", {layer, group_named(group), anchors, reading}));
  }
  return desk.has_fit();
}

void add_images(Desk& desk, const Sketch& ink) {
  mirror_about(desk, ink, desk.input(), Reading::kWhole);
  for (const Reading reading :
       {Reading::kWhole, Reading::kMixedCorners, Reading::kNearby, Reading::kByColour}) {
    mirror_about(desk, ink, ink, reading);
    for (int group = 0; group < kGroups; ++group) {
      offer_drawing(desk, call("complete_symmetry", {ink, group_named(group), reading}));
    }
  }
  std::vector<Sketch> anchors = single_colours(desk, ink);
  for (const Sketch& colour : anchors) {
    if (mirror_about(desk, colour, desk.input(), Reading::kWhole)) return;
  }
  desk.add_distinct(anchors, call("largest_blocks", {ink}));
  for (const Sketch& anchor : anchors) {
    for (const Reading reading : {Reading::kWhole, Reading::kCorners}) {
      if (mirror_about(desk, ink, anchor, reading)) return;
      if (mirror_about(desk, call("outside", {ink, anchor}).costing(2), anchor, reading)) return;
    }
  }
}

/// Figures that are mirrored in a line or against a marker. The figure or the marker may vanish.
void reflect(Desk& desk, const Sketch& ink) {
  const Sketch ground = call("wash", {desk.input(), desk.input()}).costing(1);
  const std::vector<Sketch> colours = single_colours(desk, ink);
  const auto try_mirrors = [&](const Sketch& figure, const Sketch& anchor) {
    for (const Group group : {Group::kEitherWay, Group::kFacingSide}) {
      const Sketch both = call(
          "symmetrise", {figure, group_named(static_cast<int>(group)), anchor, Reading::kCorners});
      if (!desk.wants(both.bits()) || both.on(0).cells.empty() || both.on(0) == figure.on(0))
        continue;
      const Sketch images = call("outside", {both, figure}).costing(2);
      const Sketch rest = over(ground, call("outside", {desk.input(), figure}).costing(1));
      offer_drawing(desk, both);
      desk.offer_recoloured(over(ground, both));
      desk.offer(over(rest, images));
    }
  };
  for (const Sketch& anchor : colours) {
    try_mirrors(call("outside", {ink, anchor}).costing(2), anchor);
    if (Census(ink.on(0)).colours() <= 2) continue;
    for (const Sketch& figure : colours) {
      if (&figure != &anchor) try_mirrors(figure, anchor);
    }
  }
}

void mark_asymmetry(Desk& desk, const Sketch& ink) {
  const Sketch mark = Sketch(kColours - 1).costing(0);
  for (const Reading reading : {Reading::kWhole, Reading::kMixedCorners}) {
    for (int group = 0; group < kGroups; ++group) {
      const Sketch odd = call("asymmetry", {ink, group_named(group), reading});
      for (const Sketch& cells : {odd, call("outside", {ink, odd}).costing(2)}) {
        if (offer_drawing(desk, call("tint", {cells, mark}).costing(0))) return;
      }
    }
  }
}

}  // namespace
}  // namespace arcbatt::search::patterns

void arcbatt::search::deduce_symmetric_figures(const Deduction& deduction) {
  if (!deduction.problem.keeps_shape()) return;
  patterns::Desk desk(deduction);
  const patterns::Sketch ink = patterns::call("foreground", {desk.input()}).costing(2);
  if (patterns::changes_only(desk, true)) {
    patterns::add_images(desk, ink);
  } else if (patterns::changes_only(desk, false)) {
    patterns::mark_asymmetry(desk, ink);
  }
  if (!desk.has_fit()) patterns::reflect(desk, ink);
}
