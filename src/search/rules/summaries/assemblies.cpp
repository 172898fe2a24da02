// Outputs that are a selection's objects put together: whole, as a cell each, or as bars.

#include <bit>

#include "ops/digests.hpp"
#include "search/rules/summaries/finisher.hpp"
#include "search/traits.hpp"

namespace arcbatt::search::summaries {
namespace {

using ops::Anchor;
using ops::Census;
using ops::Kind;
using ops::Layout;
using ops::Piece;
using ops::Plan;

constexpr std::size_t kMostAssembled = 64;
constexpr double kRareGaugeBits = 7;

unsigned palette_of(const Grid& grid) {
  unsigned palette = 0;
  for (const ops::Colour cell : grid.cells) palette |= 1U << (cell + 1);
  return palette >> 1;
}

double bits_of(const Plan& plan) {
  return ops::kLayoutWords[static_cast<int>(plan.layout)].bits +
         ops::kAnchorWords[static_cast<int>(plan.anchor)].bits + 2 * plan.gap;
}

struct Order {
  const MeasuredScores* gauge = nullptr;  ///< None for reading order.
  bool is_falling = false;

  [[nodiscard]] double bits() const {
    return (gauge == nullptr ? 0 : gauge->measure->bits) + (is_falling ? 1 : 0);
  }
};

class Assembler {
 public:
  Assembler(const RuleContext& context, Catalogue& catalogue, Finisher& finisher,
            const Selection& selection, double order_bits)
      : problem_(context.problem),
        budget_(context.budget),
        catalogue_(catalogue),
        finisher_(finisher),
        selection_(selection),
        source_(*selection.source),
        order_bits_(order_bits) {}

  void run() {
    whole_objects();
    for (const MeasuredScores* gauge : gauges(order_bits_ > 0 ? kRareGaugeBits : 5)) {
      if (gauge->measure->kind == Kind::kColour) dots(*gauge);
    }
    if (order_bits_ == 0) dots_by_table();
  }

 private:
  using Cuts = std::vector<std::vector<Piece>>;

  std::vector<const MeasuredScores*> gauges(double bits) {
    std::vector<const MeasuredScores*> list;
    while (const MeasuredScores* gauge = catalogue_.gauge(source_, list.size(), bits))
      list.push_back(gauge);
    return list;
  }

  [[nodiscard]] std::vector<int> positions(const Order& order, std::size_t input) const {
    return ops::order_by(order.gauge == nullptr ? std::vector<int>(selection_.members[input].size())
                                                : selection_.scores(*order.gauge, input),
                         order.is_falling);
  }

  /// Reading order alone, or else the distinct others.
  const std::vector<Order>& orders() {
    if (!orders_.empty()) return orders_;
    std::unordered_set<std::uint64_t> seen;
    const auto add = [&](const Order& order) {
      std::uint64_t hash = 0;
      for (std::size_t n = 0; n < problem_.inputs.size(); ++n) {
        for (const int position : positions(order, n)) hash = mix(hash, position);
      }
      if (seen.insert(hash).second) orders_.push_back(order);
      budget_.spend(1);
    };
    add({});
    for (const MeasuredScores* gauge : gauges(order_bits_)) {
      if (gauge->measure->kind == Kind::kCode) continue;
      add({gauge, false});
      add({gauge, true});
    }
    return orders_;
  }

  template <class Cut>
  Cuts cut_each(Cut cut) {
    Cuts cuts(problem_.inputs.size());
    for (std::size_t n = 0; n < cuts.size(); ++n) {
      for (const int member : selection_.members[n]) {
        cuts[n].push_back({cut(n, member), source_.scenes[n][member].box});
      }
    }
    budget_.spend(1 + cuts.size() * selection_.most / 16);
    return cuts;
  }

  [[nodiscard]] Grid assemble(const Cuts& cuts, std::size_t input, const Plan& plan,
                              const Order& order) const {
    ops::Pieces pieces;
    for (const int position : positions(order, input)) pieces.push_back(&cuts[input][position]);
    budget_.spend(pieces.size() / 8);
    return ops::assemble(pieces, plan);
  }

  [[nodiscard]] Term scores_term(const Order& order) const {
    return order.gauge == nullptr ? term("((0,),)") : source_.scores_term(*order.gauge);
  }

  static Term plan_term(const Plan& plan, const Order& order) {
    return Term::tuple({name_in(ops::kLayoutWords, plan.layout),
                        name_in(ops::kAnchorWords, plan.anchor), plan.gap,
                        order.is_falling ? 1 : 0});
  }

  /// Whether each output has the pieces' colours but for `most_lost`, and at most one more.
  [[nodiscard]] bool has_colours_of(const Cuts& cuts, int most_lost = 0) const {
    for (std::size_t n = 0; n < problem_.demos(); ++n) {
      unsigned palette = 0;
      for (const Piece& piece : cuts[n]) palette |= palette_of(piece.cells);
      const unsigned wanted = palette_of(problem_.outputs[n]);
      if (std::popcount(palette & ~wanted) > most_lost || std::popcount(wanted & ~palette) > 1)
        return false;
    }
    return true;
  }

  /// Whether the outputs hold just the pieces' cells and a ground, which may then pad an assembly.
  [[nodiscard]] bool has_cells_of(const Cuts& cuts) const {
    for (std::size_t n = 0; n < problem_.demos(); ++n) {
      Census own;
      for (const Piece& piece : cuts[n]) {
        for (const ops::Colour cell : piece.cells.cells) own.add(cell);
      }
      Census wanted(problem_.outputs[n]);
      wanted.counts[Census(problem_.inputs[n]).commonest()] = 0;
      if (own.counts != wanted.counts) return false;
    }
    return true;
  }

  /// The shape of a row or a pile does not depend on the order.
  [[nodiscard]] bool gives_shape(const Cuts& cuts, const Plan& plan) const {
    budget_.spend(1);
    for (std::size_t n = 0; n < problem_.demos(); ++n) {
      if (!ops::same_shape(assemble(cuts, n, plan, {}), problem_.outputs[n])) return false;
    }
    return true;
  }

  void offer_objects(const Cuts& cuts, const Plan& plan, const Order& order,
                     bool are_boxes = false) {
    finisher_.offer({[&](std::size_t n) { return assemble(cuts, n, plan, order); },
                     [&] {
                       return Term::call(are_boxes ? "lay_out_boxes" : "lay_out",
                                         {selection_.term(), source_.reading, scores_term(order),
                                          plan_term(plan, order)});
                     },
                     selection_.bits + bits_of(plan) + order.bits() + (are_boxes ? 4 : 0)});
  }

  void solve_puzzles(const Cuts& cuts) {
    bool fills = true;
    bool has_board = true;
    for (std::size_t n = 0; n < problem_.demos(); ++n) {
      const Grid& output = problem_.outputs[n];
      std::size_t cells = 0;
      for (const int member : selection_.members[n]) cells += source_.scenes[n][member].size();
      fills &= cells == output.cells.size();
      has_board &= std::ranges::any_of(
          cuts[n], [&](const Piece& piece) { return ops::same_shape(piece.cells, output); });
    }
    const auto offer_if = [&](bool is_possible, Layout layout) {
      if (is_possible && budget_.spend(20)) offer_objects(cuts, {layout}, {});
    };
    offer_if(fills, Layout::kJigsaw);
    offer_if(fills, Layout::kTurnedJigsaw);
    offer_if(has_board, Layout::kPlugged);
    offer_if(has_board, Layout::kTurnedPlugged);
    offer_if(has_colours_of(cuts, 1), Layout::kLinked);
    offer_if(has_colours_of(cuts, 1), Layout::kAbutting);
  }

  void whole_objects() {
    const Cuts cuts = cut_each([&](std::size_t n, int member) {
      return ops::cut_out(source_.scenes[n].layer(), source_.scenes[n][member]);
    });
    if (order_bits_ == 0) solve_puzzles(cuts);
    lay_out(cuts, false);
    if (order_bits_ == 0 || !has_colours_of(cuts)) return;
    lay_out(cut_each([&](std::size_t n, int member) {
              return ops::solid_box(source_.scenes[n].layer(), source_.scenes[n][member]);
            }),
            true);
  }

  void lay_out(const Cuts& cuts, bool are_boxes) {
    const bool may_be_padded = has_cells_of(cuts);
    for (int n = 0; n <= static_cast<int>(Layout::kMarksOnTop); ++n) {
      const auto layout = static_cast<Layout>(n);
      const bool is_pile = layout >= Layout::kPile;
      if (order_bits_ > 0 && layout > Layout::kColumn && !is_pile) continue;
      for (int gap = 0; gap < (is_pile ? 1 : 2); ++gap) {
        if ((is_pile || !may_be_padded) && !gives_shape(cuts, {layout, Anchor::kTopLeft, gap})) {
          if (order_bits_ == 0) offer_objects(cuts, {layout, Anchor::kTopLeft, gap}, {});
          continue;
        }
        for (int anchor = 0; anchor < static_cast<int>(Anchor::kEnd); ++anchor) {
          for (const Order& order : orders()) {
            offer_objects(cuts, {layout, static_cast<Anchor>(anchor), gap}, order, are_boxes);
          }
        }
      }
    }
  }

  [[nodiscard]] Term dots_term(const Term& colours, const Plan& plan, const Order& order) const {
    return Term::call("lay_out_dots",
                      {selection_.term(), source_.reading,
                       Term::tuple({colours, scores_term(order)}), plan_term(plan, order)});
  }

  void offer_nested(const Figure& list) {
    const Grid& output = problem_.outputs[0];
    const auto count = static_cast<int>(selection_.members[0].size());
    for (int n = 0; n < static_cast<int>(Anchor::kEnd) && output.height == output.width; ++n) {
      const auto anchor = static_cast<Anchor>(n);
      const int core = output.height - (anchor == Anchor::kCentre ? 2 : 1) * (count - 1);
      if (core < 1 || core > 3) continue;
      finisher_.offer(
          {[&](std::size_t k) { return ops::nested_squares(list.make(k), core, anchor); },
           [&] {
             return Term::call("nested_squares",
                               {list.term(), core, name_in(ops::kAnchorWords, n)});
           },
           list.bits + 4 + core});
    }
  }

  /// Where all the outputs have one shape, the finisher may then pad a list of stripes to it.
  void offer_stripes(const Figure& list, bool is_row) {
    const Grid& first = problem_.outputs[0];
    const int length = is_row ? first.height : first.width;
    const auto is_like = [&](const Grid& output) { return ops::same_shape(output, first); };
    if (length == 1 || !std::ranges::all_of(problem_.outputs, is_like)) return;
    const ops::Offset scale = is_row ? ops::Offset{length, 1} : ops::Offset{1, length};
    const auto make = [&](std::size_t n) {
      const Grid dots = list.make(n);
      return ops::refit(dots, {dots.height * scale.i, dots.width * scale.j},
                        ops::Refit::kStretched);
    };
    const auto make_term = [&] {
      return term("refit(_0, multiply(shape(_0), (_1, _2)), BY_STRETCHING)",
                  {list.term(), scale.i, scale.j});
    };
    finisher_.offer({make, make_term, list.bits + 4});
  }

  void dots(const MeasuredScores& colours) {
    const Cuts cuts = cut_each([&](std::size_t n, int member) {
      return ops::blank(1, 1, static_cast<ops::Colour>(colours.scores[n][member]));
    });
    const bool has_colours = has_colours_of(cuts);
    if (!has_colours && order_bits_ > 0) return;
    constexpr std::array<Plan, 7> kPlans = {{{Layout::kRow},
                                             {Layout::kColumn},
                                             {Layout::kAsTheyLie},
                                             {Layout::kTable},
                                             {Layout::kRow, Anchor::kTopLeft, 1},
                                             {Layout::kColumn, Anchor::kTopLeft, 1},
                                             {Layout::kTable, Anchor::kTopLeft, 1}}};
    for (const Plan& plan : kPlans) {
      if (plan.layout > Layout::kColumn ? order_bits_ > 0 : !has_colours) continue;
      for (const Order& order : orders()) {
        const Figure list{[&](std::size_t n) { return assemble(cuts, n, plan, order); },
                          [&] { return dots_term(source_.scores_term(colours), plan, order); },
                          selection_.bits + bits_of(plan) + colours.measure->bits + order.bits()};
        finisher_.offer(list);
        if (plan.layout == Layout::kRow && plan.gap == 0) offer_nested(list);
        if (plan.layout <= Layout::kColumn) offer_stripes(list, plan.layout == Layout::kRow);
      }
    }
    if (has_colours && order_bits_ > 0 &&
        colours.measure->trait == ops::trait(ops::Feature::kColour)) {
      for (const MeasuredScores* heights : gauges(kRareGaugeBits)) bars(colours, *heights);
    }
  }

  void bars(const MeasuredScores& colours, const MeasuredScores& heights) {
    for (std::size_t n = 0; n < problem_.demos(); ++n) {
      // A bar has a cell for each point, and the ground may have a bar's colour.
      std::array<int, ops::kColours> cells{};
      for (const int member : selection_.members[n]) {
        cells[colours.scores[n][member]] += heights.scores[n][member];
      }
      const Census census(problem_.outputs[n]);
      int differences = 0;
      for (int c = 0; c < ops::kColours; ++c) differences += cells[c] != census.counts[c] ? 1 : 0;
      if (differences > 1) return;
    }
    constexpr std::array<std::pair<int, const char*>, 4> kSides = {
        {{ops::kNoTurn, "_0"},
         {ops::kHmirror, "hmirror(_0)"},
         {ops::kRot90, "rot90(_0)"},
         {ops::kDmirror, "dmirror(_0)"}}};
    for (const Order& order : orders()) {
      for (const auto& side : kSides) {
        const auto make = [&](std::size_t n) {
          std::vector<int> inks;
          std::vector<int> sizes;
          for (const int position : positions(order, n)) {
            inks.push_back(colours.scores[n][selection_.members[n][position]]);
            sizes.push_back(heights.scores[n][selection_.members[n][position]]);
          }
          const Grid chart = ops::bar_chart(inks, sizes);
          return chart.cells.empty() ? chart : ops::turned(chart, side.first);
        };
        const auto make_term = [&] {
          const Term maps = Term::tuple({source_.scores_term(heights), scores_term(order)});
          return term(side.second, {Term::call("lay_out_bars", {selection_.term(), source_.reading,
                                                                maps, order.is_falling ? 1 : 0})});
        };
        finisher_.offer(
            {make, make_term, selection_.bits + heights.measure->bits + order.bits() + 7});
      }
    }
  }

  /// The colour that each demo's output has for each member, if it is the dots scaled up.
  Lists wanted_colours(const Cuts& numbered, const Plan& plan) const {
    Lists wanted;
    for (std::size_t n = 0; n < problem_.demos(); ++n) {
      const Grid dots = assemble(numbered, n, plan, {});
      const Grid& output = problem_.outputs[n];
      if (dots.cells.empty() || output.height % dots.height != 0 ||
          output.width % dots.width != 0) {
        return {};
      }
      const Grid small = ops::refit(output, ops::shape_of(dots), ops::Refit::kStretched);
      if (ops::refit(small, ops::shape_of(output), ops::Refit::kStretched) != output) return {};
      std::vector<int>& colours = wanted.emplace_back(numbered[n].size(), Finisher::kAny);
      ops::for_each_cell(dots, [&](ops::Offset place, int position) {
        colours[position] = ops::at(small, place);
      });
    }
    return wanted;
  }

  /// Rows of (value, colour), if each value has one colour and most rows are confirmed.
  [[nodiscard]] Grid learn_table(const ops::Trait& trait, const Lists& wanted) const {
    Grid table{0, 2, {}};
    std::unordered_map<int, int> known;
    int uses = 0;
    for (std::size_t n = 0; n < wanted.size(); ++n) {
      const std::vector<int> values = source_.scenes[n].values(trait);
      for (std::size_t k = 0; k < wanted[n].size(); ++k, ++uses) {
        const int value = values[selection_.members[n][k]];
        const auto [entry, is_new] = known.try_emplace(value, wanted[n][k]);
        if (entry->second != wanted[n][k] || wanted[n][k] == Finisher::kAny) return {};
        if (!is_new) continue;
        for (const int cell : {value, wanted[n][k]})
          table.cells.push_back(static_cast<ops::Colour>(cell));
        ++table.height;
      }
    }
    return 2 * table.height <= uses ? table : Grid();
  }

  void dots_by_table() {
    const Cuts numbered = cut_each([&](std::size_t n, int member) {
      const std::vector<int>& members = selection_.members[n];
      return ops::blank(
          1, 1, static_cast<ops::Colour>(std::ranges::find(members, member) - members.begin()));
    });
    for (const Layout layout : {Layout::kTable, Layout::kRow, Layout::kColumn}) {
      const Lists wanted = wanted_colours(numbered, {layout});
      if (wanted.empty()) continue;
      for (const MeasuredScores* gauge : gauges(kRareGaugeBits)) {
        const ops::Trait& trait = gauge->measure->trait;
        if (trait.empty() || !budget_.spend(1)) continue;
        const Grid table = learn_table(trait, wanted);
        if (table.height < 2) continue;
        const Term colours = Term::call(
            "colour_by", {source_.layers->term, source_.reading, trait_term(trait), table});
        finisher_.offer(dots_term(colours, {layout}, {}),
                        selection_.bits + gauge->measure->bits + kCallBits + 4 * table.height);
      }
    }
  }

  const Problem& problem_;
  Budget& budget_;
  Catalogue& catalogue_;
  Finisher& finisher_;
  const Selection& selection_;
  Source& source_;
  double order_bits_;
  std::vector<Order> orders_;
};

}  // namespace

void assemble_selection(const RuleContext& context, Catalogue& catalogue, Finisher& finisher,
                        const Selection& selection, double order_bits) {
  if (selection.most < 2 || selection.most > kMostAssembled) return;
  Assembler(context, catalogue, finisher, selection, order_bits).run();
}

}  // namespace arcbatt::search::summaries
