#include "search/patterns/motifs.hpp"

namespace arcbatt::search::patterns {
namespace {

class Collector {
 public:
  explicit Collector(const DemoMatcher& matcher) : matcher_(matcher), input_(matcher.input()) {}

  std::vector<LazyTerm> run() {
    const LazyTerm ink = call("foreground", {input_}).costing(2);
    add_with_coarse(input_);
    add_cropped(ink);
    add_cropped(call("without", {input_, 0}).costing(2));
    for (const int rank : {0, -1}) add_cropped(call("only_rank", {ink, rank}).costing(3));
    add_cropped(call("without_rank", {ink, 0}).costing(3));
    add(call("flatten", {call("close_up", {ink}).costing(3), 0}).costing(1));
    add_panels(call("cut_at_lines", {input_, named("WHOLE_LINES"), named("CLEAR")}).costing(3));
    if (!matcher_.problem().keeps_shape()) {
      add_objects(ink);
      add_panels(call("cut_evenly", {input_, Offset{}}).costing(1));
      for (const Colour colour : matcher_.constant_colours()) {
        add_cropped(call("only", {input_, colour}).costing(2));
        add_cropped(call("without", {ink, colour}).costing(2));
      }
    }
    return std::move(motifs_);
  }

 private:
  void add(const LazyTerm& motif) {
    if (motif.on(0).cells.size() > 1) matcher_.add_distinct(motifs_, motif);
  }

  void add_with_coarse(const LazyTerm& motif) {
    const std::size_t known = motifs_.size();
    add(motif);
    if (motifs_.size() > known) add(call("coarse", {motif}).costing(4));
  }

  void add_cropped(const LazyTerm& mask) {
    add_with_coarse(call("crop_to", {input_, mask, 0}).costing(2));
  }

  void add_objects(const LazyTerm& ink) {
    for (const std::string_view feature : {"SIZE", "COLOUR_COUNT"}) {
      for (const std::string_view end : {"FROM_HIGHEST", "FROM_LOWEST"}) {
        const LazyTerm trait = LazyTerm::pair(named(feature), named(end));
        const LazyTerm chosen = call("having", {ink, Reading::kMixedCorners, trait, 0}).costing(0);
        add_cropped(chosen);
        add_cropped(call("outside", {ink, chosen}).costing(1));
      }
    }
  }

  void add_panels(const LazyTerm& sheet) {
    const auto keys_by = [&](std::string_view key, const LazyTerm& ground) {
      return call("panel_keys", {sheet, named(key), ground}).costing(2);
    };
    const auto add_ends = [&](const LazyTerm& keys) {
      add(call("pick_panel", {sheet, keys}).costing(2));
      const LazyTerm lowest = call("standings", {keys, named("STANDS_LOWEST")}).costing(0);
      add(call("pick_panel", {sheet, lowest}).costing(2));
    };
    const LazyTerm places = keys_by("PANEL_PLACE", named("CLEAR"));
    if (!matcher_.in_every_demo(
            [&](std::size_t demo) { return places.on(demo).cells.size() > 1; })) {
      return;
    }
    add_ends(places);
    for (const std::string_view key : {"PANEL_COLOURS", "PANEL_AREA", "PANEL_INK"}) {
      add_ends(keys_by(key, named("CLEAR")));
    }
    for (const Colour colour : matcher_.constant_colours()) {
      if (Census(input_.on(0)).counts[colour] > 2) continue;
      add(call("pick_panel", {sheet, keys_by("PANEL_GROUND", colour)}).costing(2));
    }
  }

  const DemoMatcher& matcher_;
  LazyTerm input_;
  std::vector<LazyTerm> motifs_;
};

}  // namespace

std::vector<LazyTerm> motifs_of(const DemoMatcher& matcher) { return Collector(matcher).run(); }

}  // namespace arcbatt::search::patterns
