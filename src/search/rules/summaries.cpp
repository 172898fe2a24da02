// Outputs of a new shape that show a part of the input, or say something about it. Selections of
// objects come from a catalogue in rounds of rising bits; each is cropped, squeezed, assembled,
// counted and paired with others, and a finisher deduces the last steps.

#include "ops/digests.hpp"
#include "ops/layers.hpp"
#include "search/rules/summaries/cuttings.hpp"

namespace arcbatt::search {
namespace summaries {
namespace {

using ops::Box;
using ops::Offset;
using ops::shape_of;

class Summariser {
 public:
  Summariser(const RuleContext& context, bool shows_figures)
      : context_(context),
        problem_(context.problem),
        shows_figures_(shows_figures),
        catalogue_(context.problem, context.budget),
        finisher_(context, catalogue_),
        cuttings_(context, catalogue_, finisher_) {}

  void run(int most_bits) {
    chart_colours(problem_, finisher_);
    for (int bits = 4; bits <= most_bits && is_worth(bits - 4); bits += kRoundBits) {
      catalogue_.grow(bits);
      depict_quantities(context_, catalogue_, finisher_);
      if (shows_figures_) show_selections(bits);
      finisher_.retry();
      if (shows_figures_ && bits == kBitsToChoose && is_worth(bits)) cuttings_.choose();
    }
    finisher_.propose_near_misses();
  }

 private:
  static constexpr int kRoundBits = 2;
  static constexpr int kBitsToChoose = 10;

  [[nodiscard]] bool is_worth(double bits) const {
    return !context_.budget.is_spent() && kSummaryBits + bits < context_.sink.bits_to_beat();
  }

  /// The costlier ways to show a selection wait for a later round.
  void show_selections(int bits) {
    constexpr std::array<int, 4> kDelays = {0, 2, 4, 6};
    const auto& selections = catalogue_.selections();
    for (std::size_t way = 0; way < kDelays.size(); ++way) {
      for (std::size_t& next = shown_[way]; next < selections.size(); ++next) {
        const Selection& selection = selections[next];
        if (selection.bits + kDelays[way] > bits || context_.budget.is_spent()) break;
        if (selection.fewest == 0 || !is_worth(selection.bits + kDelays[way])) continue;
        if (way == 0) crop(selection);
        if (way == 1) squeeze(selection);
        if (way > 1)
          assemble_selection(context_, catalogue_, finisher_, selection, way == 2 ? 0 : 7);
      }
    }
    cuttings_.combine(bits + 2);
  }

  /// Whether this is the first selection of these cells, which is all that `way` depends on.
  bool is_first_with_cells(const Selection& selection, int way) {
    std::uint64_t key = way;
    for (std::size_t n = 0; n < selection.members.size(); ++n) {
      for (const int member : selection.members[n]) key += selection.source->keys[n][member];
    }
    return seen_.insert(key).second;
  }

  static Box box_of(const Selection& selection, std::size_t input) {
    Box whole;
    for (const int member : selection.members[input]) {
      const Box& box = selection.source->scenes[input][member].box;
      whole.include(box.corner());
      whole.include({box.bottom(), box.right()});
    }
    return whole;
  }

  static Grid cells_in(const Selection& selection, std::size_t input, const Box& box) {
    const ops::Scene& scene = selection.source->scenes[input];
    Grid cells = ops::blank(box.height, box.width);
    for (const int member : selection.members[input]) {
      for (const Offset place : scene[member].places) {
        ops::at(cells, place - box.corner()) = ops::at(scene.layer(), place);
      }
    }
    return cells;
  }

  static Figure alone(const Selection& selection) {
    return {[&](std::size_t n) { return cells_in(selection, n, box_of(selection, n)); },
            [&] { return term("crop_to(_0, _0, 0)", {selection.term()}); }, selection.bits + 1};
  }

  [[nodiscard]] Figure in_place(const Selection& selection, Offset before, Offset after,
                                double bits) const {
    const auto make = [=, this, &selection](std::size_t n) {
      const Box box = box_of(selection, n);
      return ops::part(problem_.inputs[n],
                       {box.top - before.i, box.left - before.j, box.height + before.i + after.i,
                        box.width + before.j + after.j});
    };
    const auto make_term = [=, &selection] {
      return before == after && before.i == before.j
                 ? Term::call("crop_to", {Term(), selection.term(), before.i})
                 : Term::call("excerpt", {Term(), selection.term(), before, after});
    };
    return {make, make_term, selection.bits + bits};
  }

  /// What else lies in the selection's box.
  [[nodiscard]] Figure contents(const Selection& selection) const {
    const auto make = [this, &selection](std::size_t n) {
      const Box box = box_of(selection, n);
      const Grid& input = problem_.inputs[n];
      const Grid rest = ops::outside(ops::without(ops::part(input, box), backgrounds_[n]),
                                     cells_in(selection, n, box));
      return ops::part(rest, ops::bounds(rest));
    };
    const auto make_term = [&selection] {
      return term("crop_to(_0, _0, 0)",
                  {term("crop_to(outside(foreground(I), _0), _0, 0)", {selection.term()})});
    };
    return {make, make_term, selection.bits + 5};
  }

  void crop(const Selection& selection) {
    if (!is_first_with_cells(selection, 0)) return;
    show_and_keep(alone(selection));
    finisher_.offer(contents(selection));
    std::uint64_t key = 0;
    for (std::size_t n = 0; n < problem_.inputs.size(); ++n) {
      const Box box = box_of(selection, n);
      for (const int side : {box.top, box.left, box.height, box.width}) key = mix(key, side);
    }
    if (!seen_.insert(key).second) return;
    show_and_keep(in_place(selection, {}, {}, 0.5));
    show_and_keep(in_place(selection, {-1, -1}, {-1, -1}, 3));
    finisher_.offer(in_place(selection, {1, 1}, {1, 1}, 4));
    crop_with_margins(selection);
  }

  /// Where the outputs are all larger or smaller than the box by the same amount.
  void crop_with_margins(const Selection& selection) {
    constexpr int kMostSlack = 8;
    const auto slack_in = [&](std::size_t n) {
      const Box box = box_of(selection, n);
      return shape_of(problem_.outputs[n]) - Offset{box.height, box.width};
    };
    const Offset slack = slack_in(0);
    for (std::size_t n = 0; n < problem_.demos(); ++n) {
      if (slack_in(n) != slack || std::max(std::abs(slack.i), std::abs(slack.j)) > kMostSlack)
        return;
    }
    const auto splits = [](int whole) {
      std::vector<int> shares = {whole / 2};
      for (const int share : {0, whole}) {
        if (std::ranges::count(shares, share) == 0) shares.push_back(share);
      }
      return shares;
    };
    for (const int above : splits(slack.i)) {
      for (const int left : splits(slack.j)) {
        const Offset before{above, left};
        finisher_.offer(in_place(selection, before, slack - before, before * 2 == slack ? 6 : 9));
      }
    }
  }

  void squeeze(const Selection& selection) {
    if (!is_first_with_cells(selection, 1)) return;
    const Box box = box_of(selection, 0);
    const Grid& input = problem_.inputs[0];
    const auto whole = [&](std::size_t n) {
      return cells_in(selection, n, {0, 0, problem_.inputs[n].height, problem_.inputs[n].width});
    };
    finisher_.offer({whole, [&] { return selection.term(); }, selection.bits + 2});
    for (int way = 0; way < static_cast<int>(ops::Crossing::kEnd); ++way) {
      finisher_.offer(
          {[&](std::size_t n) {
             return ops::keep_lines(problem_.inputs[n], whole(n), static_cast<ops::Crossing>(way));
           },
           [&] {
             return Term::call("keep_lines",
                               {Term(), selection.term(), name_in(ops::kCrossingWords, way)});
           },
           selection.bits + 6});
    }
    context_.budget.spend(input.cells.size() / 100);
    if (box.area() < std::ssize(problem_.outputs[0].cells) || box.area() == 1) return;
    const Figure cells = alone(selection);
    for (int way = 0; way < static_cast<int>(ops::DroppedLines::kEnd); ++way) {
      finisher_.offer(
          {[&](std::size_t n) {
             return ops::drop_lines(cells.make(n), static_cast<ops::DroppedLines>(way));
           },
           [&] {
             return Term::call("drop_lines", {cells.term(), name_in(ops::kSurplusWords, way)});
           },
           cells.bits + 2 + ops::kSurplusWords[way].bits});
    }
    context_.budget.spend(box.area() / 50);
    if (selection.depth() > 0 || box.area() < 4 * std::ssize(problem_.outputs[0].cells)) return;
    context_.budget.spend(box.area() * (box.height + box.width) / 1000);
    finisher_.offer({[&](std::size_t n) { return ops::patchwork(cells.make(n)); },
                     [&] { return Term::call("patchwork", {cells.term()}); }, cells.bits + 6});
  }

  void show_and_keep(const Figure& figure) {
    finisher_.offer(figure);
    cuttings_.keep(figure);
  }

  const RuleContext& context_;
  const Problem& problem_;
  bool shows_figures_;
  Catalogue catalogue_;
  Finisher finisher_;
  CropCombiner cuttings_;
  std::vector<ops::Colour> backgrounds_ = [this] {
    std::vector<ops::Colour> colours;
    colours.reserve(problem_.inputs.size());
    for (const Grid& input : problem_.inputs) colours.push_back(ops::Census(input).commonest());
    return colours;
  }();
  std::array<std::size_t, 4> shown_{};
  std::unordered_set<std::uint64_t> seen_;
};

/// Whether each output has just the input's cells, in other places.
bool rearranges(const Problem& problem) {
  return std::equal(problem.outputs.begin(), problem.outputs.end(), problem.inputs.begin(),
                    [](const Grid& output, const Grid& input) {
                      return ops::Census(output).counts == ops::Census(input).counts;
                    });
}

}  // namespace
}  // namespace summaries

void deduce_summaries(const RuleContext& context) {
  constexpr int kMostBits = 30;
  constexpr int kMostBitsInPlace = 12;
  constexpr std::size_t kLargestSign = 36;
  const Problem& problem = context.problem;
  const auto is_plain = [](const arc::Grid& grid) { return ops::Census(grid).colours() == 1; };
  const auto is_sign = [&](const arc::Grid& grid) {
    return is_plain(grid) ||
           (grid.cells.size() <= kLargestSign && ops::Census(grid).colours() == 2);
  };
  // An output of the input's shape is a summary only if it shows little, or may be an assembly.
  if (problem.keeps_shape() && !std::ranges::all_of(problem.outputs, is_sign) &&
      !summaries::rearranges(problem)) {
    return;
  }
  Budget budget = context.budget.share(0.5);
  const RuleContext own{problem, context.sink, budget, context.rule};
  summaries::Summariser summariser(own, !std::ranges::all_of(problem.outputs, is_plain));
  summariser.run(problem.keeps_shape() ? kMostBitsInPlace : kMostBits);
}

}  // namespace arcbatt::search
