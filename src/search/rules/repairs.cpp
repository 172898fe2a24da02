// Restoring a pattern that is partly hidden, spoilt by noise, or to be continued.

#include "ops/repair.hpp"
#include "search/patterns/demo_matcher.hpp"

namespace arcbatt::search::patterns {
namespace {

constexpr int kMendings = static_cast<int>(Mending::kEnd);
constexpr int kBlots = static_cast<int>(Blot::kInsideRim);
/// No repair is shorter.
constexpr double kLeastBits = 14;

LazyTerm mending(Mending how) { return named("FROM_ANYTHING", static_cast<int>(how)); }
LazyTerm mended(const LazyTerm& layer, Mending how) { return call("mend", {layer, mending(how)}); }

/// The objects in whose boxes a repair may work apart.
struct Regions {
  LazyTerm layer;
  Reading reading;
};

class Repairer {
 public:
  explicit Repairer(const RuleContext& context) : matcher_(context), input_(matcher_.input()) {}

  void run() {
    if (!matcher_.wants(kLeastBits)) return;
    if (matcher_.problem().keeps_shape()) {
      repair_in_place();
    } else {
      show_hidden_patch();
      show_cleaned_part();
      continue_pattern();
    }
  }

 private:
  /// The masks that may be what hides the pattern, and that pass `test` in every demo.
  template <class Test>
  std::vector<LazyTerm> masks_that(const std::vector<Colour>& colours, Test test) {
    std::vector<LazyTerm> masks;
    const auto consider = [&](const LazyTerm& mask) {
      const auto passes = [&](std::size_t demo) {
        return !mask.on(demo).cells.empty() && test(mask.on(demo), demo);
      };
      if (matcher_.in_every_demo(passes)) matcher_.add_distinct(masks, mask);
    };
    const auto consider_blots = [&](const LazyTerm& colour) {
      for (int blot = 0; blot < kBlots; ++blot) {
        consider(call("blots", {input_, named("PLAIN_BOX", blot), colour}));
      }
    };
    for (const Colour colour : colours) consider(call("only", {input_, colour}).costing(3));
    consider_blots(named("CLEAR"));
    for (const int rank : {0, -1, 1}) consider(call("only_rank", {input_, rank}));
    if (colours.size() <= 2) {
      for (const Colour colour : colours) consider_blots(colour);
    } else {
      for (const Colour colour : colours) {
        consider(call("blots", {input_, named("PLAIN_BOX"), colour}));
      }
    }
    return masks;
  }

  [[nodiscard]] LazyTerm uncovered(const LazyTerm& mask) const {
    return call("outside", {input_, mask}).costing(1);
  }

  [[nodiscard]] bool covers_changes(const Grid& mask, std::size_t demo) const {
    const Grid& given = input_.on(demo);
    for (std::size_t n = 0; n < mask.cells.size(); ++n) {
      if (mask.cells[n] == kClear && given.cells[n] != matcher_.output(demo).cells[n]) return false;
    }
    return true;
  }

  /// Whether the mask has cells, and the output lacks their colour.
  [[nodiscard]] bool vanishes(const Grid& mask, std::size_t demo) const {
    const Colour colour = Census(mask).commonest();
    return colour != kClear && Census(matcher_.output(demo)).counts[colour] == 0;
  }

  [[nodiscard]] bool is_all_that_shows(const Grid& mask, std::size_t demo) const {
    Census rest;
    for (std::size_t n = 0; n < mask.cells.size(); ++n) {
      if (mask.cells[n] == kClear) rest.add(matcher_.output(demo).cells[n]);
    }
    return rest.colours() == 1 && 2 * rest.cells() > std::ssize(mask.cells);
  }

  std::vector<Regions> regions() {
    const LazyTerm ink = call("foreground", {input_}).costing(2);
    std::vector<Regions> found = {{ink, Reading::kMixedCorners}, {ink, Reading::kWhole}};
    const LazyTerm sheet = call("cut_at_lines", {input_, named("WHOLE_LINES"), named("CLEAR")});
    if (!sheet.on(0).cells.empty()) found.push_back({sheet, Reading::kMixedSides});
    if (Census(input_.on(0)).commonest() != 0) {
      found.push_back({call("without", {input_, 0}).costing(3), Reading::kMixedCorners});
    }
    found.push_back({ink, Reading::kNearby});
    found.push_back({input_, Reading::kRows});
    found.push_back({input_, Reading::kColumns});
    return found;
  }

  void repair_in_place() {
    const std::vector<Colour> changed = matcher_.changed_colours();
    const std::vector<Colour> colours = changed.size() == 1 ? changed : matcher_.constant_colours();
    std::vector<LazyTerm> layers;
    for (const LazyTerm& mask : masks_that(colours, [&](const Grid&cells, std::size_t demo) {
           return covers_changes(cells, demo) || is_all_that_shows(cells, demo);
         })) {
      layers.push_back(uncovered(mask));
    }
    if (changed.size() == 2 || changed.size() == 3) {
      LazyTerm layer = input_;
      for (const Colour colour : changed) layer = call("without", {layer, colour}).costing(3);
      layers.push_back(layer);
    }
    bool is_done = false;
    for (const LazyTerm& layer : layers) is_done = mend_whole(layer) || is_done;
    if (is_done) return;
    if (changed.size() == 1 && continue_cells(input_, call("foreground", {input_}).costing(2)))
      return;
    const bool may_be_noisy = removes_ink() || matcher_.can_afford_long_shots();
    if ((may_be_noisy && outvote_whole(input_)) || mend_and_shift(colours)) return;
    for (const LazyTerm& layer : layers) {
      if (!is_sparse(layer) && matcher_.can_afford_long_shots() && outvote_whole(layer)) return;
    }
    for (const Regions& each : regions()) {
      if (removes_ink() && outvote_within(each)) return;
      for (const LazyTerm& layer : layers) {
        const bool is_long_shot = is_sparse(layer) || &layer != layers.data();
        if ((!is_long_shot || matcher_.can_afford_long_shots()) && mend_within(layer, each)) return;
      }
    }
  }

  [[nodiscard]] static bool is_sparse(const LazyTerm& layer) {
    const std::vector<Colour>& cells = layer.on(0).cells;
    return 3 * std::ranges::count(cells, kClear) > 2 * std::ssize(cells);
  }

  /// Whether the first output lacks some cell that is not of the input's commonest colour.
  [[nodiscard]] bool removes_ink() const {
    const Colour ground = Census(input_.on(0)).commonest();
    return !std::ranges::equal(
        input_.on(0).cells, matcher_.output(0).cells,
        [&](Colour from, Colour to) { return from == to || from == ground; });
  }

  /// Every way is tried even when one fits, as they may differ on a test input.
  bool mend_whole(const LazyTerm& layer) {
    bool fits = false;
    for (int number = 0; number < kMendings; ++number) {
      const auto how = static_cast<Mending>(number);
      const bool needs_context = how == Mending::kAny || how == Mending::kLocal;
      const bool turns = how == Mending::kPlain || how == Mending::kMirrors;
      if (is_sparse(layer) && (needs_context || (turns && !matcher_.can_afford_long_shots())))
        continue;
      fits = matcher_.offer_recoloured(over(input_, mended(layer, how))) || fits;
    }
    return continue_blocks(input_, layer) || fits;
  }

  bool continue_blocks(const LazyTerm& base, const LazyTerm& layer) {
    bool fits = false;
    for (const std::string_view edging : {"EDGE_WRAP", "EDGE_MIRROR", "EDGE_BOUNCE"}) {
      const LazyTerm result = call("continue_block", {layer, named(edging).costing(2)});
      fits = matcher_.offer_recoloured(over(base, result)) || fits;
    }
    return fits;
  }

  /// Along lines, or in rings.
  bool continue_cells(const LazyTerm& base, const LazyTerm& layer) {
    for (const std::string_view ways : {"STRAIGHT_WAYS", "HORIZONTALLY", "VERTICALLY", "EAST",
                                        "SOUTH", "WEST", "NORTH", "DIAGONAL_WAYS", "ALL_WAYS"}) {
      for (const int least : {2, 3, 1}) {
        const LazyTerm lines = call("continue_lines", {layer, named(ways).costing(3), least});
        if (matcher_.offer_recoloured(over(base, lines))) return true;
      }
    }
    for (const int shape : {0, 1}) {
      const LazyTerm rings = call("continue_rings", {layer, named("SQUARE_RINGS", shape)});
      if (matcher_.offer_recoloured(over(base, rings))) return true;
    }
    return false;
  }

  bool outvote_whole(const LazyTerm& layer) {
    bool fits = false;
    for (int ballot = 0; ballot < static_cast<int>(Ballot::kEnd); ++ballot) {
      const LazyTerm result = call("outvote", {layer, named("AMONG_MIRRORS", ballot)}).costing(9);
      fits = matcher_.offer_recoloured(result) || fits;
    }
    return fits;
  }

  bool mend_within(const LazyTerm& layer, const Regions& each) {
    for (const Mending how : {Mending::kTile, Mending::kShifts, Mending::kPlain}) {
      const LazyTerm result = call("mend_each", {layer, mending(how), each.layer, each.reading});
      if (matcher_.offer_recoloured(over(input_, result))) return true;
    }
    return false;
  }

  bool outvote_within(const Regions& each) {
    for (int ballot = 1; ballot < static_cast<int>(Ballot::kEnd); ++ballot) {
      const LazyTerm among = named("AMONG_MIRRORS", ballot);
      if (matcher_.offer_recoloured(
              call("outvote_each", {input_, among, each.layer, each.reading}))) {
        return true;
      }
    }
    return false;
  }

  bool mend_and_shift(const std::vector<Colour>& colours) {
    const auto test = [&](const Grid& mask, std::size_t demo) { return vanishes(mask, demo); };
    for (const LazyTerm& mask : masks_that(colours, test)) {
      const LazyTerm whole = mended(uncovered(mask), Mending::kTile);
      if (matcher_.offer_recoloured(whole)) return true;
      if (!arc::is_picture(whole.on(0))) continue;
      for (const Offset step : kSteps) {
        matcher_.offer(mended(call("nudge", {whole, step}), Mending::kTile));
      }
    }
    return matcher_.has_fit();
  }

  void show_hidden_patch() {
    const auto has_its_shape = [&](const Grid& mask, std::size_t demo) {
      const Box box = bounds(mask);
      return box.height == matcher_.output(demo).height && box.width == matcher_.output(demo).width;
    };
    for (const LazyTerm& mask : masks_that(matcher_.constant_colours(), has_its_shape)) {
      const LazyTerm layer = uncovered(mask);
      for (int how = 0; how < kMendings; ++how) {
        const LazyTerm whole = over(input_, mended(layer, static_cast<Mending>(how)));
        const LazyTerm patch = call("crop_to", {whole, mask, 0}).costing(2);
        if (matcher_.offer_recoloured(patch)) continue;
        for (const int turn : {kVmirror, kHmirror, kRot180}) {
          matcher_.offer(turned_guess(patch, turn));
        }
      }
    }
  }

  /// The tile of a noisy pattern, or the part that breaks a pattern, as it is or should be.
  void show_cleaned_part() {
    const bool shrinks = matcher_.in_every_demo([&](std::size_t demo) {
      return 2 * matcher_.output(demo).cells.size() < input_.on(demo).cells.size();
    });
    if (!shrinks || matcher_.has_fit()) return;
    for (const int ballot : {0, 1}) {
      const LazyTerm clean = call("outvote", {input_, named("AMONG_MIRRORS", ballot)}).costing(9);
      const LazyTerm flaws = call("disagreement", {input_, clean}).costing(3);
      matcher_.offer(call("smallest_tile", {clean}));
      for (const LazyTerm& grid : {clean, input_}) {
        matcher_.offer_recoloured(call("crop_to", {grid, flaws, 0}).costing(2));
      }
    }
  }

  /// `layer` on clear canvases of the outputs' shapes.
  std::vector<LazyTerm> canvases_for(const LazyTerm& layer) {
    std::vector<LazyTerm> canvases;
    for (const LazyTerm& margins : matcher_.margins_for(layer)) {
      canvases.push_back(call("add_margins", {layer, margins, named("EDGE_CLEAR")}).costing(3));
    }
    const Grid& first = matcher_.output(0);
    if (matcher_.in_every_demo(
            [&](std::size_t n) { return same_shape(matcher_.output(n), first); })) {
      const Offset shape{first.height, first.width};
      for (const Offset side : {Offset{-1, -1}, Offset{1, -1}, Offset{-1, 1}, Offset{}}) {
        matcher_.add_distinct(canvases, call("pad_to", {layer, shape, side}).costing(4));
      }
    }
    return canvases;
  }

  /// Whether each colour of the canvas lies under one colour of the first output.
  [[nodiscard]] bool lies_under_output(const Grid& canvas) const {
    if (!same_shape(canvas, matcher_.output(0))) return false;
    std::array<Census, kColours> above;
    for_each_cell(canvas, [&](Offset place, Colour colour) {
      above[colour].add(at(matcher_.output(0), place));
    });
    return std::ranges::all_of(above, [](const Census& census) { return census.colours() <= 1; });
  }

  void continue_pattern() {
    if (!matcher_.in_every_demo([&](std::size_t demo) {
          return matcher_.output(demo).cells.size() >= input_.on(demo).cells.size();
        })) {
      return;
    }
    std::vector<LazyTerm> layers = {input_};
    const auto has_cells = [](const Grid& mask, std::size_t) { return bounds(mask).height > 0; };
    for (const LazyTerm& mask : masks_that({0}, has_cells)) layers.push_back(uncovered(mask));
    for (const LazyTerm& layer : layers) {
      for (const LazyTerm& canvas : canvases_for(layer)) {
        if (!lies_under_output(canvas.on(0))) continue;
        const LazyTerm ground = call("wash", {canvas, input_}).costing(1);
        for (const Mending how :
             {Mending::kTile, Mending::kBricks, Mending::kShifts, Mending::kPlain}) {
          matcher_.offer_recoloured(over(ground, mended(canvas, how)));
        }
        if (!matcher_.has_fit() && !continue_blocks(ground, canvas)) continue_cells(ground, canvas);
      }
    }
  }

  DemoMatcher matcher_;
  LazyTerm input_;
};

}  // namespace
}  // namespace arcbatt::search::patterns

void arcbatt::search::deduce_repairs(const RuleContext& context) {
  patterns::Repairer(context).run();
}
