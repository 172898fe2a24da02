#include "search/composition/composer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "learn/best.hpp"
#include "learn/conjunctions.hpp"
#include "learn/decision_list.hpp"
#include "learn/description_length.hpp"
#include "search/composition/masks.hpp"
#include "search/composition/paints.hpp"

namespace arcbatt::search {
namespace {

using kernels::search::WeighedPair;
using learn::Bits;
using learn::Conjunction;
using learn::count_common;
using learn::Literal;
using learn::narrowed;

/// Longer stacks fit by chance.
constexpr double kLongestStack = 130;
constexpr int kLayerBits = 3;
constexpr int kMaskBits = 1;
/// The cost of reusing a value that the stack has already.
constexpr int kAgainBits = 2;
/// What it is worth to mend every cell that is left, against the bits that it takes.
constexpr double kWholeGainBits = 50;
/// Masks may have so many bits more than the last values.
constexpr int kMaskReach = 2;
constexpr std::size_t kMostAnswers = 20000;

/// A paint, laid where all of some masks hold.
struct MaskedLayer {
  std::uint32_t paint = 0;
  Conjunction where;
};
using Stack = learn::DecisionList<MaskedLayer>;

/// The values that have the shapes of `frame`, by their bits.
std::vector<ValueId> values_like(const Values& values, ValueId frame) {
  std::vector<ValueId> ids;
  for (ValueId id = 0; id < values.size(); ++id) {
    if (values[id].is_framed() && values[id].found.shapes == values[frame].found.shapes)
      ids.push_back(id);
  }
  std::ranges::stable_sort(ids, {}, [&](ValueId id) { return values[id].bits; });
  return ids;
}

/// The domain of a covering search whose examples are the demos' cells, and whose rules are masked
/// layers.
class Composer {
 public:
  using Rule = MaskedLayer;

  Composer(kernels::search::Arena& arena, const Enumeration& enumeration, ValueId frame,
           const std::vector<ValueId>& ids, CandidateSink& sink, Budget& budget)
      : values_(enumeration.values),
        frame_(values_.term_of(values_[frame])),
        sink_(sink),
        rows_(arena, values_, sink.run(frame_, budget), sink.problem().demos()),
        paints_(arena, values_, rows_, ids, budget),
        masks_(arena, values_, rows_, ids, enumeration.bits + kMaskReach, budget),
        is_used_(values_.size()) {
    parents_.reserve(values_.size());
    for (ValueId id = 0; id < values_.size(); ++id) parents_.push_back(values_[id].first);
  }

  [[nodiscard]] std::uint32_t masks() const { return masks_.matrix().size(); }
  /// From now on it uses only the first `reach` masks, and the paints that cost no more.
  void set_reach(std::uint32_t reach) { reach_ = reach; }

  /// The stacks to start from, which have only a base: the commonest colour, the cheapest full
  /// value, and the nearest ones.
  std::vector<Stack> bare_stacks() {
    const auto wrong = [&](std::uint32_t n) -> double {
      return n < Paints::kColours ? learn::count(paints_.cells(n).wrong)
                                  : values_[paints_[n].value].found.wrong;
    };
    std::uint32_t colour = 0;
    for (std::uint32_t n = 1; n < Paints::kColours; ++n)
      colour = wrong(n) < wrong(colour) ? n : colour;
    std::vector<std::uint32_t> full;
    for (std::uint32_t n = Paints::kColours; n < paints_.size(); ++n) {
      if (values_[paints_[n].value].sort == Sort::kFull) full.push_back(n);
    }
    std::vector<std::uint32_t> bases = {colour};
    if (!full.empty())
      bases.push_back(std::ranges::min(full, {}, [&](std::uint32_t n) { return paints_[n].bits; }));
    scale_ = std::max(1.0, std::min(wrong(colour), wrong(bases.back())));
    learn::Best<std::uint32_t> nearest(3);
    for (const std::uint32_t n : full)
      nearest.add(-paints_[n].bits - 60 * std::sqrt(wrong(n) / scale_), n);
    for (const auto& [score, n] : nearest.entries()) {
      if (n != bases[1]) bases.push_back(n);
    }
    std::vector<Stack> stacks;
    stacks.reserve(bases.size());
    for (const std::uint32_t base : bases)
      stacks.push_back({base, {}, rows_.all(), kCallBits + paints_[base].bits});
    return stacks;
  }

  [[nodiscard]] double most_bits() const { return std::min(sink_.bits_to_beat(), kLongestStack); }

  double bits_to_go(const Stack& stack) {
    const Bits needed = cells_to_mend(stack);
    double bits = 0;
    double share = 0;
    for (std::uint32_t colour = 0; colour < Paints::kColours; ++colour) {
      const int count = count_common(paints_.cells(colour).right, needed);
      if (count > 0) bits += 3 + 15 * std::sqrt(count / scale_);
      share += count / scale_;
    }
    return bits + 40 * std::sqrt(share);
  }

  std::vector<learn::Extension<Rule>> extensions(const Stack& stack, double room, Budget& budget) {
    paints_.forget();
    note_values_of(stack);
    const Bits needed = cells_to_mend(stack);
    const learn::ConjunctionSearch search{
        .matrix = &masks_.matrix(),
        .bits_of = [&](Literal literal) { return bits_of(literal); },
        .worth = kWholeGainBits / learn::count(needed),
        .most_bits = room,
        .reach = reach_,
        // The first mask is the input's figure, where the outputs have the inputs' shapes.
        .split = masks() > 0 ? std::optional(0U) : std::nullopt};
    std::vector<MaskedLayer> layers;
    const std::vector<std::pair<std::uint32_t, int>> pursued =
        choose_paints(stack, needed, search, layers, budget);
    std::vector<learn::ExampleSets> separations;
    for (const auto& [paint, depth] : pursued) {
      const Paints::Cells& cells = paints_.cells(paint);
      separations.push_back({narrowed(cells.right, needed), narrowed(cells.wrong, stack.open),
                             paint_bits(paint), depth});
    }
    const auto found = search.run(std::move(separations), budget);
    for (std::size_t n = 0; n < pursued.size(); ++n) {
      for (const Conjunction& where : found[n]) layers.push_back({pursued[n].first, where});
    }
    std::vector<learn::Extension<Rule>> result;
    result.reserve(layers.size());
    for (const MaskedLayer& layer : layers) {
      Bits cells = cells_of(layer);
      const double bits = layer.where.bits + doubt(layer, cells, needed, stack.open);
      result.push_back({layer, std::move(cells), bits});
    }
    budget.spend(2 + pursued.size());
    return result;
  }

  /// Stacks that colour the tests alike give one answer, so only the shortest is run.
  void accept(const Stack& stack, Budget& budget) {
    const auto [words, demo_words] = rows_.shape();
    Bits answer(kernels::kPlanes * (words - demo_words));
    const auto lay = [&, first = demo_words](const MaskedLayer& layer) {
      const Bits cells = cells_of(layer);
      std::uint64_t* word = answer.data();
      for (const Bits& plane : paints_.cells(layer.paint).planes) {
        for (std::size_t w = first; w < cells.size(); ++w, ++word)
          *word ^= (*word ^ plane[w]) & cells[w];
      }
    };
    lay({stack.base, {}});
    std::for_each(stack.rules.rbegin(), stack.rules.rend(), lay);
    if (answers_.size() == kMostAnswers) answers_ = {};
    if (answers_.improves(hash_of(answer), stack.bits)) propose(stack, budget);
  }

  void propose(const Stack& stack, Budget& budget) {
    Term picture = term_of({stack.base, {}});
    for (auto layer = stack.rules.rbegin(); layer != stack.rules.rend(); ++layer) {
      picture = Term::call("overlay", {picture, term_of(*layer)});
    }
    sink_.propose(picture, stack.bits, Finder::composition, budget);
  }

 private:
  Bits cells_to_mend(const Stack& stack) {
    return narrowed(paints_.cells(stack.base).wrong, stack.open);
  }

  Bits cells_of(const MaskedLayer& layer) {
    Bits cells = paints_.cells(layer.paint).shown;
    for (const Literal literal : layer.where.literals()) {
      cells = narrowed(std::move(cells), masks_.matrix().row(literal.row), literal.is_negated);
    }
    return cells;
  }

  void note_values_of(const Stack& stack) {
    for (const ValueId id : used_) is_used_[id] = false;
    used_.clear();
    const auto use = [&](ValueId id) {
      for (; id != kNoValue && !is_used_[id]; id = parents_[id])
        is_used_[used_.emplace_back(id)] = true;
    };
    use(paints_[stack.base].value);
    for (const MaskedLayer& layer : stack.rules) {
      use(paints_[layer.paint].value);
      for (const Literal literal : layer.where.literals()) use(masks_[literal.row].value);
    }
  }

  /// The bits of what is made from the value `id`, less those of the part that the stack has.
  [[nodiscard]] int new_bits(ValueId id, int bits) const {
    for (; used_.size() > 1 && id != kNoValue; id = parents_[id]) {
      if (is_used_[id]) return bits - std::max(values_[id].bits - kAgainBits, 0);
    }
    return bits;
  }
  [[nodiscard]] double bits_of(Literal literal) const {
    return kMaskBits + new_bits(masks_[literal.row].value, masks_[literal.row].bits);
  }
  [[nodiscard]] double paint_bits(std::uint32_t paint) const {
    return kLayerBits + new_bits(paints_[paint].value, paints_[paint].bits);
  }

  /// Adds the `layers` that need no mask but the figure. It returns the paints that are worth a
  /// search for masks, each with the depth of that search.
  std::vector<std::pair<std::uint32_t, int>> choose_paints(const Stack& stack, const Bits& needed,
                                                           const learn::ConjunctionSearch& search,
                                                           std::vector<MaskedLayer>& layers,
                                                           Budget& budget) {
    learn::Best<std::uint32_t> colours(Paints::kColours);
    for (std::uint32_t colour = 0; colour < Paints::kColours; ++colour) {
      const int gain = count_common(paints_.cells(colour).right, needed);
      if (gain > 0) colours.add(gain, colour);
    }
    const Bits figure = search.split ? masks_.matrix().row(0) : rows_.all();
    const int figure_bits = search.split ? static_cast<int>(bits_of({})) : 0;
    const int last_bits = reach_ < masks() ? masks_[reach_].bits : INT32_MAX;
    learn::Best<MaskedLayer> harmless(4);
    learn::Best<std::uint32_t> promising(4);
    for (const WeighedPair& each : paints_.weigh(
             {needed, stack.open, figure, search.worth, figure_bits, last_bits}, budget)) {
      Conjunction where{.bits = paint_bits(each.pair), .gain = each.gain};
      if (each.part != WeighedPair::kWhole)
        where = where.with({0, each.part == WeighedPair::kOutside}, figure_bits);
      if (where.bits > search.most_bits) continue;
      const double score = search.worth * each.gain - where.bits;
      each.harm == 0 ? harmless.add(score, {each.pair, where})
                     : promising.add(score - 1.5 * std::log2(each.harm), each.pair);
    }
    for (const auto& entry : harmless.entries()) layers.push_back(entry.item);
    std::vector<std::pair<std::uint32_t, int>> pursued;
    for (const auto* const best : {&colours, &promising}) {
      for (std::size_t n = 0; n < best->entries().size(); ++n)
        pursued.emplace_back(best->entries()[n].item, n < 2 ? 2 : 0);
    }
    return pursued;
  }

  /// A layer that few cells bear out, or that does nothing on the tests, may well fit by chance.
  [[nodiscard]] double doubt(const MaskedLayer& layer, const Bits& cells, const Bits& needed,
                             const Bits& open) const {
    const Bits mended = narrowed(needed, cells);
    const auto shows_it = [&](const Bits& demo) { return count_common(demo, mended) > 0; };
    const auto tests = [&](const Bits& row) { return std::span(row).subspan(needed.size()); };
    return learn::doubt_bits(
        {.examples = layer.where.gain,
         .demos_shown = static_cast<int>(std::ranges::count_if(rows_.demos(), shows_it)),
         .demos = static_cast<int>(rows_.demos().size()),
         .is_idle = !tests(cells).empty() && count_common(tests(cells), tests(open)) == 0});
  }

  [[nodiscard]] Term term_of(const MaskedLayer& layer) const {
    std::vector<Literal> literals(layer.where.literals().begin(), layer.where.literals().end());
    std::ranges::stable_sort(literals, {},
                             [&](Literal literal) { return masks_.is_outside(literal); });
    const auto colour = static_cast<int>(layer.paint);
    Term drawing;
    if (layer.paint >= Paints::kColours) {
      drawing = values_.term_of(values_[paints_[layer.paint].value]);
    } else if (literals.empty()) {
      drawing = term("canvas(_0, shape(_1))", {colour, frame_});
    } else {
      drawing = term(masks_.is_outside(literals[0]) ? "tint(negative(_0), _1)" : "tint(_0, _1)",
                     {masks_.term_of(literals[0].row), colour});
      literals.erase(literals.begin());
    }
    for (const Literal literal : literals) {
      drawing = Term::call(masks_.is_outside(literal) ? "outside" : "within",
                           {drawing, masks_.term_of(literal.row)});
    }
    return drawing;
  }

  const Values& values_;
  Term frame_;
  CandidateSink& sink_;
  CellRows rows_;
  Paints paints_;
  Masks masks_;
  std::uint32_t reach_ = 0;
  double scale_ = 1;           ///< How many cells there are to mend at the start.
  std::vector<ValueId> used_;  ///< By the stack that is being extended.
  std::vector<bool> is_used_;
  std::vector<ValueId> parents_;  ///< Each value's `first`, packed to stay in the cache.
  Seen answers_;
};

}  // namespace

void compose(kernels::search::Arena& arena, const Enumeration& enumeration, CandidateSink& sink,
             Budget& budget, Shard shard) {
  const std::vector<ValueId> frames = cheapest_frames(enumeration.values, 1, false);
  if (frames.empty() || budget.is_late()) return;
  Composer composer(arena, enumeration, frames[0], values_like(enumeration.values, frames[0]), sink,
                    budget);
  learn::CoverSearch search(composer);
  const std::vector<Stack> starts = composer.bare_stacks();
  // Tall stacks of cheap masks, and then lower ones of costlier masks.
  // Shards have the cheap masks in common, so those are left to the first.
  const std::uint32_t masks = composer.masks();
  const bool is_first_of_many = shard.count > 1 && shard.index == 0;
  for (const auto& [reach, fraction] : {std::pair(masks / 25, is_first_of_many ? 0.4 : 0.2),
                                        {masks / 5, is_first_of_many ? 0.65 : 0.35},
                                        {masks, 1.0}}) {
    if ((reach < 400 || shard.index > 0) && reach != masks) continue;
    Budget share = budget.share(fraction);
    composer.set_reach(reach);
    search.run(starts, share);
  }
  for (const Stack& stack : search.nearest()) composer.propose(stack, budget);
}

}  // namespace arcbatt::search
