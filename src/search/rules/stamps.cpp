// Explains what the demos draw as the same marks, and trails of marks, round each like figure.

#include <bit>
#include <cstdlib>
#include <utility>

#include "learn/decision_list.hpp"
#include "ops/layers.hpp"
#include "ops/ornaments.hpp"
#include "search/rules/rules.hpp"
#include "search/strokes/figure_ground.hpp"

namespace arcbatt::search {
namespace {

using namespace ops;
using strokes::FigureGround;

constexpr double kBaseBits = 14;
constexpr double kMostBits = 120;
constexpr int kLargestMotif = 20;
constexpr int kMostSites = 400;
constexpr int kLongestStride = 4;
constexpr std::uint64_t kWorkInEvaluation = 220;

/// A bit for each colour that a mark may have: those of `embellish`.
using Pens = std::uint32_t;
constexpr Pens kAllPens = ~Pens{0};

struct Motif {
  Grid cells;
  Turns turns = Turns::kUpright;
  double bits = 0;
  std::vector<std::pair<int, Site>> sites{};  ///< With their demos.
};

struct Mark {
  Offset start;
  Offset stride;
  int pen = 0;
  int gain = 0;
};

struct Stamp {
  const Motif* motif = nullptr;
  std::vector<Mark> marks{};
  int gain = 0;
  double bits = 0;
};
using Stamps = learn::DecisionList<Stamp>;

/// The cells of all the demos, numbered in one sequence.
struct DemoCells {
  std::vector<int> firsts = {0};  ///< Of each demo, and then their number.
  learn::Bits changed;
};

/// The cells and figures that recur in the demos.
std::vector<Motif> motifs_of(const FigureGround& scene, Budget& budget) {
  constexpr std::size_t kMostShapes = 24;
  std::vector<Objects> figures;
  std::vector<Grid> shapes;
  const auto add = [&](const Grid& cells) {
    for (const Grid& shape : {tint(cells, kAnyColour), cells}) {
      if (shapes.size() < kMostShapes && std::ranges::find(shapes, shape) == shapes.end())
        shapes.push_back(shape);
    }
  };
  for (const Grid& layer : scene.layers) {
    figures.emplace_back(layer, Reading::kMixedCorners);
    const Census census(layer);
    for (Colour c = 0; c < kAnyColour; ++c) {
      if (census.counts[c] > 0 && census.counts[c] <= kLargestMotif) add(blank(1, 1, c));
    }
  }
  for (int demo = 0; demo < scene.demos(); ++demo) {
    for (const Object& figure : figures[demo]) {
      if (figure.size() <= kLargestMotif) add(cut_out(scene.layers[demo], figure));
    }
  }
  std::vector<Motif> motifs;
  for (const Grid& shape : shapes) {
    for (const Turns turns : {Turns::kAll, Turns::kUpright, Turns::kMirrored}) {
      Motif motif{shape, turns,
                  (shape.cells.size() == 1 ? 5.0 : 8.0) + (turns == Turns::kMirrored ? 2 : 0)};
      std::vector<std::pair<int, Offset>> places;
      for (int demo = 0; demo < scene.demos(); ++demo) {
        for (Site& site : sites_of(scene.layers[demo], figures[demo], shape, turns)) {
          places.emplace_back(demo, site.figure);
          motif.sites.emplace_back(demo, std::move(site));
        }
      }
      budget.spend(1 + places.size() / 8 + (shape.cells.size() == 1 ? scene.demos() : 0));
      const bool recurs = !places.empty() && places.front() != places.back();
      if (recurs && places.size() <= kMostSites) motifs.push_back(std::move(motif));
    }
  }
  return motifs;
}

/// Finds the marks of one motif.
class StampFitter {
 public:
  StampFitter(const FigureGround& scene, const Motif& motif, const DemoCells& cells,
              const learn::Bits& open)
      : scene_(scene),
        cells_(cells),
        open_(open),
        covered_(open.size()),
        stamp_{&motif, {}, 0, motif.bits} {
    for (const Grid& layer : scene.layers) reach_ = std::max({reach_, layer.height, layer.width});
    range_ = {-reach_, -reach_, 2 * reach_ + 1, 2 * reach_ + 1};
    spots_.resize(range_.area());
    work_ += spots_.size() / 2;
  }

  learn::Extension<Stamp> carve(int least_gain, Budget& budget) {
    survey();
    int promise = 0;
    for (const Spot& each : spots_) promise += each.pens != 0 ? each.gain : 0;
    budget.spend(1 + std::exchange(work_, 0) / kWorkInEvaluation);
    if (promise < least_gain) return {};
    std::vector<Mark> marks;
    for_each_place(range_, [&](Offset start) {
      if (spot(start).gain > 0 && spot(start).pens != 0) add_marks(start, marks);
    });
    const auto length = [](Offset o) { return std::abs(o.i) + std::abs(o.j); };
    std::ranges::stable_sort(marks, {}, [&](const Mark& m) {
      return std::pair(-m.gain, length(m.stride) + length(m.start));
    });
    for (const Mark& mark : marks) {
      if (stamp_.bits > kMostBits) break;
      take(mark);
    }
    budget.spend(1 + work_ / kWorkInEvaluation);
    return {stamp_, covered_, stamp_.bits};
  }

 private:
  /// One offset from the motif, over all its sites.
  struct Spot {
    Pens pens = kAllPens;
    int gain = 0;
  };

  Spot& spot(Offset offset) {
    return spots_[(offset.i + reach_) * range_.width + offset.j + reach_];
  }

  void survey() {
    for (const auto& entry : stamp_.motif->sites) {
      const Site& site = entry.second;
      const Grid& output = scene_.problem->outputs[entry.first];
      std::array<Pens, kAnyColour> pens{};
      for (int c = 0; c < kAnyColour; ++c) pens[c] = Pens{1} << c;
      for (int n = 0; n < std::ssize(site.colours); ++n)
        pens[site.colours[n]] |= Pens{1} << (kAnyColour + n);
      int cell = cells_.firsts[entry.first];
      const Colour* colour = output.cells.data();
      for_each_place(output, [&](Offset place) {
        if (learn::has(open_, cell)) {
          Spot& here = spot(site.offset(place));
          here.pens &= pens[*colour];
          here.gain += learn::has(cells_.changed, cell) ? 1 : 0;
        }
        ++cell;
        ++colour;
      });
      work_ += output.cells.size();
    }
  }

  /// A colour of the motif's is likelier than one that only happens to equal it.
  static int best_pen(Pens pens) {
    return pens >> kAnyColour != 0 ? kAnyColour + std::countr_zero(pens >> kAnyColour)
                                   : std::countr_zero(pens);
  }

  void add_marks(Offset start, std::vector<Mark>& marks) {
    marks.push_back({start, {}, best_pen(spot(start).pens), spot(start).gain});
    constexpr Box kStrides{-kLongestStride, -kLongestStride, 2 * kLongestStride + 1,
                           2 * kLongestStride + 1};
    Mark best;
    for_each_place(kStrides, [&](Offset stride) {
      if (stride == Offset{}) return;
      Spot trail;
      int steps = 0;
      for (Offset o = start; range_.contains(o) && trail.pens != 0; o = o + stride, ++work_) {
        trail = {trail.pens & spot(o).pens, trail.gain + spot(o).gain};
        steps += spot(o).gain > 0 ? 1 : 0;
      }
      // A trail leads away from its figure.
      if (trail.pens != 0 && steps >= 3 && trail.gain > best.gain &&
          stride.i * start.i + stride.j * start.j >= 0) {
        best = {start, stride, best_pen(trail.pens), trail.gain};
      }
    });
    if (best.gain > 0) marks.push_back(best);
  }

  [[nodiscard]] bool is_wrong(int cell) const {
    return learn::has(cells_.changed, cell) && learn::has(open_, cell) &&
           !learn::has(covered_, cell);
  }

  /// Keeps a mark if it still paints a wrong cell. It costs less the more often it is seen.
  void take(const Mark& mark) {
    int gain = 0;
    std::vector<std::pair<int, Offset>> witnesses;
    std::vector<int> covered;
    for (const auto& [demo, site] : stamp_.motif->sites) {
      const Grid& layer = scene_.layers[demo];
      for (Offset o = mark.start; range_.contains(o); o = o + mark.stride, ++work_) {
        if (const Offset place = site.place(o); contains(layer, place)) {
          covered.push_back(cells_.firsts[demo] + place.i * layer.width + place.j);
          if (is_wrong(covered.back())) witnesses.emplace_back(demo, site.figure);
        }
        if (mark.stride == Offset{}) break;
      }
    }
    if (witnesses.empty()) return;
    for (const int cell : covered) {
      gain += is_wrong(cell) ? 1 : 0;
      learn::insert(covered_, cell);
    }
    stamp_.gain += gain;
    const bool in_two_demos = witnesses.front().first != witnesses.back().first;
    stamp_.bits += in_two_demos                            ? 1.2
                   : witnesses.front() != witnesses.back() ? 2.5
                   : gain > 2                              ? 5
                                                           : 8;
    if (std::ranges::find(stamp_.marks, mark.pen, &Mark::pen) == stamp_.marks.end())
      stamp_.bits += 2;
    if (mark.stride != Offset{} &&
        std::ranges::find(stamp_.marks, mark.stride, &Mark::stride) == stamp_.marks.end()) {
      stamp_.bits += 3;
    }
    stamp_.marks.push_back(mark);
  }

  const FigureGround& scene_;
  const DemoCells& cells_;
  const learn::Bits& open_;
  learn::Bits covered_;
  Stamp stamp_;
  int reach_ = 0;
  Box range_;
  std::vector<Spot> spots_;
  std::uint64_t work_ = 0;
};

Term term_of(const FigureGround& scene, const Stamp& stamp) {
  std::vector<Term> rows;
  rows.reserve(stamp.marks.size());
  for (const auto& [start, stride, pen, gain] : stamp.marks) {
    rows.emplace_back(std::vector{start.i, start.j, stride.i, stride.j, pen});
  }
  return Term::call("embellish",
                    {scene.layer, stamp.motif->cells, Term::name(token_of(stamp.motif->turns).name),
                     Term::tuple(std::move(rows))});
}

/// The domain of a covering search whose rules are stamps. They lie under the figures, unless
/// those change.
class StampCover {
 public:
  using Rule = Stamp;

  StampCover(const RuleContext& context, const FigureGround& scene)
      : context_(context), scene_(scene), motifs_(motifs_of(scene, context.budget)) {
    for (const Grid& layer : scene.layers)
      cells_.firsts.push_back(cells_.firsts.back() + static_cast<int>(layer.cells.size()));
    start_.open = cells_.changed = learn::no_examples(cells_.firsts.back());
    start_.bits = kBaseBits + scene.bits;
    for (int demo = 0, cell = 0; demo < scene.demos(); ++demo) {
      const auto& colours = scene.layers[demo].cells;
      for (std::size_t n = 0; n < colours.size(); ++n, ++cell) {
        if (colours[n] != scene.targets[demo].cells[n]) learn::insert(cells_.changed, cell);
        if (!is_under() || colours[n] == kClear) learn::insert(start_.open, cell);
      }
    }
  }

  [[nodiscard]] const Stamps& start() const { return start_; }
  [[nodiscard]] double most_bits() const {
    return std::min(kMostBits, context_.sink.bits_to_beat());
  }
  [[nodiscard]] int wrong(const Stamps& stamps) const {
    return learn::count_common(stamps.open, cells_.changed);
  }
  [[nodiscard]] double bits_to_go(const Stamps& stamps) const {
    return kMostBits * wrong(stamps) / scene_.changes;
  }

  /// Only the stamp that mends most for its bits.
  std::vector<learn::Extension<Stamp>> extensions(const Stamps& stamps, double /*room*/,
                                                  Budget& budget) const {
    const int least_gain = wrong(stamps) / 6;
    learn::Extension<Stamp> best;
    for (const Motif& motif : motifs_) {
      if (budget.is_spent()) break;
      auto next = StampFitter(scene_, motif, cells_, stamps.open)
                      .carve(1 + std::max(least_gain, best.rule.gain / 2), budget);
      if (next.rule.gain * (best.bits + 10) > best.rule.gain * (next.bits + 10))
        best = std::move(next);
    }
    // Marks that cost more than the cells that they explain only repeat the demos.
    if (best.rule.gain == 0 || 3 * best.rule.gain < best.bits) return {};
    return {best};
  }

  void accept(const Stamps& stamps, Budget& /*budget*/) const {
    std::vector<Term> drawings;
    drawings.reserve(stamps.rules.size() + 1);
    for (const Stamp& stamp : stamps.rules) drawings.push_back(term_of(scene_, stamp));
    drawings.insert(is_under() ? drawings.begin() : drawings.end(), scene_.layer);
    Term drawing = drawings.back();
    for (auto top = drawings.rbegin() + 1; top != drawings.rend(); ++top)
      drawing = term("overlay(_0, _1)", {drawing, *top});
    context_.propose(scene_.finished(drawing), stamps.bits);
  }

 private:
  [[nodiscard]] bool is_under() const { return scene_.figure_changes == 0; }

  const RuleContext& context_;
  const FigureGround& scene_;
  std::vector<Motif> motifs_;
  DemoCells cells_;
  Stamps start_;
};

}  // namespace

void deduce_stamps(const RuleContext& context) {
  const std::vector<FigureGround> scenes = strokes::figure_grounds_of(context.problem);
  if (scenes.empty()) return;
  const FigureGround& scene = scenes[0];
  if (scene.figure_changes == scene.changes) return;
  StampCover cover(context, scene);
  learn::CoverSearch search(cover);
  search.run({cover.start()}, context.budget);
  for (const Stamps& miss : search.nearest()) {
    if (2 * cover.wrong(miss) <= scene.changes) cover.accept(miss, context.budget);
  }
}

}  // namespace arcbatt::search
