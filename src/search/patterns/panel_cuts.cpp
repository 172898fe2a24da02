#include "search/patterns/panel_cuts.hpp"

namespace arcbatt::search::patterns {
namespace {

constexpr int kMostPanels = 128;

/// The arguments of `cut_evenly` that the shapes suggest.
std::vector<Offset> even_cuts(const DemoMatcher& matcher, const LazyTerm& grid) {
  const Grid &given = grid.on(0), &wanted = matcher.output(0);
  if (matcher.problem().keeps_shape()) return {{0, 0}, {1, 2}, {2, 1}, {2, 2}, {3, 3}, {-3, -3}};
  std::vector<Offset> cuts = {{0, 0}};
  if (given.height % wanted.height == 0 && given.width % wanted.width == 0) {
    const Offset ratio{given.height / wanted.height, given.width / wanted.width};
    const Offset shape{wanted.height, wanted.width};
    cuts.insert(cuts.end(), {ratio, -shape, shape, -ratio});
  }
  return cuts;
}

bool is_count(PanelKey key) {
  return key == PanelKey::kInk || key == PanelKey::kColourCount || key == PanelKey::kTwins ||
         key == PanelKey::kShapeTwins || key == PanelKey::kObjects || key == PanelKey::kArea ||
         key == PanelKey::kIsSymmetric || key == PanelKey::kPlace;
}

}  // namespace

std::vector<int> PanelKeys::test_keys(std::size_t demos) const {
  std::vector<int> found;
  for (std::size_t n = demos; n < keys.size(); ++n) {
    found.insert(found.end(), keys[n].cells.begin(), keys[n].cells.end());
  }
  return found;
}

std::vector<LazyTerm> sheets_of(DemoMatcher& matcher) {
  std::vector<LazyTerm> sheets;
  const auto consider = [&](const LazyTerm& sheet) {
    for (std::size_t n = 0; n < matcher.inputs(); ++n) {
      matcher.spend_steps(sheet.on(n).cells.size() / 3);
      const int count = sheet.on(n).cells.empty() ? 0 : lattice_of(sheet.on(n)).size();
      if (count < 2 || count > kMostPanels) return;
    }
    matcher.add_distinct(sheets, sheet);
  };
  const LazyTerm& input = matcher.input();
  const std::vector<Colour> colours = matcher.constant_colours();
  const auto cut_at_lines = [&](const LazyTerm& grid, int ruling) {
    const LazyTerm lines = named("WHOLE_LINES", ruling);
    consider(call("cut_at_lines", {grid, lines, named("CLEAR")}).costing(4));
    for (const Colour colour : colours) {
      consider(call("cut_at_lines", {grid, lines, colour}).costing(4));
    }
  };
  for (int ruling = 0; ruling < static_cast<int>(Ruling::kEnd); ++ruling)
    cut_at_lines(input, ruling);
  for (const Offset parts : even_cuts(matcher, input)) {
    consider(call("cut_evenly", {input, parts}).costing(3));
  }
  if (matcher.problem().keeps_shape()) return sheets;
  const LazyTerm ink = call("foreground", {input}).costing(2);
  for (const Reading reading : {Reading::kMixedCorners, Reading::kNearby, Reading::kByColour}) {
    consider(call("line_up", {input, ink, reading}));
  }
  const LazyTerm inner =
      call("crop_to",
           {input, call("blots", {input, named("INSIDE_RIM"), named("CLEAR")}).costing(1), 0})
          .costing(3);
  if (inner.on(0).cells.empty() || inner.on(0) == input.on(0)) return sheets;
  cut_at_lines(inner, 0);
  for (const Offset parts : even_cuts(matcher, inner)) {
    consider(call("cut_evenly", {inner, parts}).costing(3));
  }
  return sheets;
}

std::vector<Panelling> panellings_of(DemoMatcher& matcher, const LazyTerm& sheet) {
  std::vector<Panelling> found;
  for (const Colour ground : {Colour{0}, kClear, kOwnGround}) {
    Panelling panelling{
        sheet, ground == 0 ? LazyTerm(0) : named(ground == kClear ? "CLEAR" : "OWN_GROUND"), {}};
    panelling.ground = panelling.ground.costing(ground == kOwnGround ? 2 : 1);
    for (std::size_t n = 0; n < matcher.inputs(); ++n) {
      const Panels& panels = panelling.panels.emplace_back(sheet.on(n), ground);
      matcher.spend_steps(sheet.on(n).cells.size() + 15 * panels.grids.size());
    }
    if (ground == 0 && panelling.panels[0].census.counts[0] == 0) continue;
    const auto is_same = [&](const Panelling& other) {
      return std::ranges::equal(other.panels, panelling.panels, {}, &Panels::grounds,
                                &Panels::grounds);
    };
    if (std::ranges::none_of(found, is_same)) found.push_back(std::move(panelling));
  }
  return found;
}

std::vector<PanelKeys> keyings_of(DemoMatcher& matcher, const Panelling& panelling) {
  std::vector<PanelKeys> found, ranked;
  const auto add = [&](PanelKeys keying) {
    const bool is_new = std::ranges::find(found, keying.keys, &PanelKeys::keys) == found.end();
    if (is_new) found.push_back(std::move(keying));
  };
  for (int number = 0; number < static_cast<int>(PanelKey::kEnd); ++number) {
    const auto key = static_cast<PanelKey>(number);
    const LazyTerm name = named("PANEL_ANY", number);
    PanelKeys plain{call("panel_keys", {panelling.sheet, name, panelling.ground}).costing(1), {}};
    for (const Panels& panels : panelling.panels) {
      plain.keys.push_back(keys_of(panels, key));
      matcher.spend_steps(10 + panels.census.cells() / 3 + panels.size() * panels.size() / 4);
    }
    const bool is_kind = key == PanelKey::kMainInk || key == PanelKey::kCommonest;
    for (int n = 0; n < static_cast<int>(Placing::kEnd); ++n) {
      const auto standing = static_cast<Placing>(n);
      if (!is_count(key) && !(is_kind && standing == Placing::kUnique)) continue;
      PanelKeys& keying = ranked.emplace_back(
          PanelKeys{call("standings", {plain.guess, named("STANDS_HIGHEST", n)}).costing(1), {}});
      for (const Numbers& keys : plain.keys) {
        keying.keys.push_back(standings(keys, standing));
        matcher.spend_steps(10 + keys.cells.size() * keys.cells.size() / 4);
      }
    }
    add(std::move(plain));
  }
  for (PanelKeys& keying : ranked) add(std::move(keying));
  // The panels with the most, and with the least, of one colour.
  for (const Colour colour : matcher.constant_colours()) {
    const LazyTerm counts =
        call("panel_keys", {panelling.sheet, named("PANEL_GROUND"), colour}).costing(1);
    for (const int standing : {0, 1}) {
      PanelKeys keying{call("standings", {counts, named("STANDS_HIGHEST", standing)}).costing(1),
                       {}};
      for (const Panels& panels : panelling.panels) {
        Numbers keys{blank(panels.lattice.height(), panels.lattice.width())};
        std::ranges::transform(panels.censuses, keys.cells.begin(), [&](const Census& census) {
          return static_cast<Colour>(std::min(census.counts[colour], kMostPanels - 1));
        });
        keying.keys.push_back(standings(keys, static_cast<Placing>(standing)));
        matcher.spend_steps(10 + keys.cells.size() * keys.cells.size() / 4);
      }
      add(std::move(keying));
    }
  }
  return found;
}

}  // namespace arcbatt::search::patterns
