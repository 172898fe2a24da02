// Explains what the demos draw as a few strokes, each from the cells that meet some conditions.

#include <bit>
#include <deque>

#include "base/seen.hpp"
#include "learn/decision_list.hpp"
#include "learn/description_length.hpp"
#include "search/rules/rules.hpp"
#include "search/strokes/strokes.hpp"

namespace arcbatt::search {
namespace {

using namespace strokes;
using namespace ops;

/// How far one pass looks.
struct PassLimits {
  double brush_bits = 0;
  int candidates = 1;
  int width = 1;  ///< Of the beam of conditions.
  std::size_t turn_sets = 2;
  int lists = 1;  ///< The width of the covering search.
};

Term tuple_of(const std::vector<Token>& words) {
  std::vector<Term> items;
  items.reserve(words.size());
  for (const auto& [value, name] : words) items.push_back(name.empty() ? value : Term::name(name));
  return Term::tuple(std::move(items));
}

/// The domain of a covering search whose rules are calls of `paint_where`.
class StrokeCover {
 public:
  struct Call {
    Stroke stroke;
    Conjunction conjunction;
    double bits = 0;
    Painting painting;
    int gain = 0;
  };
  using Rule = const Call*;
  using List = learn::DecisionList<Rule>;

  StrokeCover(const RuleContext& context, const FigureGround& scene)
      : context_(context), scene_(scene), table_(scene, context.budget), finder_(scene, table_) {}

  /// Prepares a pass, and returns its first list.
  List start(const PassLimits& breadth) {
    breadth_ = breadth;
    Budget share = context_.budget.share(0.45);
    table_.deepen(share);
    finder_.deepen(breadth.brush_bits, context_.budget);
    return {0, {}, table_.all_cells(), kBaseBits + scene_.bits};
  }

  void propose_misses(std::vector<List> lists) {
    for (List& list : lists) {
      std::vector<Rule>& calls = list.rules;
      while (!calls.empty() && calls.back()->gain < calls.back()->bits / 2) calls.pop_back();
      int gain = 0;
      for (const Rule call : calls) gain += call->gain;
      if (!has_fit_ && 4 * gain >= scene_.changes) propose(calls);
    }
  }

  [[nodiscard]] double most_bits() const {
    return std::min(most_bits_, context_.sink.bits_to_beat());
  }
  [[nodiscard]] double bits_to_go(const List& list) const {
    return bits_for(learn::count_common(list.open, finder_.changed()));
  }
  std::vector<learn::Extension<Rule>> extensions(const List& list, double room, Budget& budget);

  void accept(const List& list, Budget& /*budget*/) { propose(pruned(list.rules)); }

 private:
  static constexpr double kBaseBits = 10;
  static constexpr double kCallOwnBits = 3;
  /// A second fit that is this much longer is not worth the search.
  static constexpr double kRivalBits = 8;

  [[nodiscard]] double bits_for(int wrong) const {
    return wrong == 0 ? 0 : 6 + 80.0 * wrong / scene_.changes;
  }
  /// The likeliest first.
  std::vector<Call*> next_calls(const List& list, double room, Budget& budget);

  Call& add_call(const StrokeCandidate& candidate, Conjunction conjunction, const CellSet& open) {
    Call& call = calls_.emplace_back(Call{candidate.stroke,
                                          {},
                                          kCallOwnBits + candidate.bits + conjunction.bits,
                                          finder_.painting(candidate, conjunction)});
    call.conjunction = std::move(conjunction);
    std::uint64_t demos = 0;
    for (int cell = 0; cell < scene_.changes; ++cell) {
      if (!has(call.painting.covered, cell) || !has(open, cell)) continue;
      ++call.gain;
      demos |= std::uint64_t{1} << table_.cells()[cell].demo % 64;
    }
    call.bits += learn::doubt_bits({call.gain, std::popcount(demos), scene_.demos()});
    return call;
  }

  [[nodiscard]] bool is_right(const std::vector<Rule>& calls) const {
    CellSet open = table_.all_cells();
    for (const Rule call : calls) {
      if (learn::count_common(open, call->painting.spoilt) > 0) return false;
      open = learn::narrowed(std::move(open), call->painting.covered, true);
    }
    return learn::count_common(open, finder_.changed()) == 0;
  }

  /// Without the calls that later ones made needless.
  [[nodiscard]] std::vector<Rule> pruned(std::vector<Rule> calls) const {
    for (auto n = std::ssize(calls) - 1; n >= 0; --n) {
      std::vector<Rule> fewer = calls;
      fewer.erase(fewer.begin() + n);
      if (is_right(fewer)) calls = std::move(fewer);
    }
    return calls;
  }

  void propose(const std::vector<Rule>& calls) {
    double bits = kBaseBits + scene_.bits;
    for (const Rule call : calls) bits += call->bits;
    if (bits > most_bits()) return;
    Term canvas = scene_.layer;
    for (auto call = calls.rbegin(); call != calls.rend(); ++call) {
      std::vector<Term> rows;
      for (const Condition& condition : (*call)->conjunction.conditions) {
        rows.push_back(tuple_of(tokens_of(condition)));
      }
      if (rows.empty()) rows.push_back(tuple_of(tokens_of(Condition{{}, kNoColour, false})));
      canvas =
          Term::call("paint_where", {canvas, scene_.layer, tuple_of(tokens_of((*call)->stroke)),
                                     Term::tuple(std::move(rows))});
    }
    if (!proposed_.improves(canvas.key())) return;
    if (!context_.propose(scene_.finished(canvas), bits)) return;
    has_fit_ = true;
    most_bits_ = std::min(most_bits_, bits + kRivalBits);
  }

  const RuleContext& context_;
  const FigureGround& scene_;
  CellTable table_;
  StrokeFinder finder_;

  PassLimits breadth_;
  std::deque<Call> calls_;
  Seen proposed_;
  bool has_fit_ = false;
  double most_bits_ = 130;
};

std::vector<StrokeCover::Call*> StrokeCover::next_calls(const List& list, double room,
                                                        Budget& budget) {
  constexpr std::array kTurnSets = {Turns::kAll, Turns::kUpright, Turns::kMirrored,
                                    Turns::kSideways};
  const auto merit = [&](int gain, double bits) { return gain / (bits + 10); };
  const int wrong = learn::count_common(list.open, finder_.changed());
  std::vector<Call*> calls;
  double best = 0;
  for (const StrokeCandidate& candidate :
       finder_.candidates(list.open, breadth_.candidates,
                          std::span(kTurnSets).first(breadth_.turn_sets), budget)) {
    const double bits = kCallOwnBits + candidate.bits;
    const bool is_wide = breadth_.turn_sets > 2;
    const double bar = best * (is_wide ? 0.7 : 1);
    if (merit(candidate.reach, bits + 3) < bar || bits > room) continue;
    Goal goal = finder_.goal_of(candidate);
    const double least = std::max(0.2, 0.7 * bar / merit(candidate.reach, bits + 3));
    // One start may do the work of many, as a path's first cell does.
    goal.least_useful = is_wide ? 1 : std::max(1, static_cast<int>(least * goal.useful_cells));
    goal.most_bits = std::min(room - bits, bar == 0 ? room : candidate.reach / bar - 10 - bits + 4);
    for (Conjunction& conjunction : separate(table_, goal, breadth_.width, budget)) {
      Call& call = add_call(candidate, std::move(conjunction), list.open);
      // The calls that follow are seldom better value.
      if (call.gain == 0 ||
          call.bits + call.bits * (wrong - call.gain) / call.gain / 1.3 > room + 20)
        continue;
      calls.push_back(&call);
      best = std::max(best, merit(call.gain, call.bits));
    }
    if (!finder_.pay(budget)) break;
  }
  std::ranges::stable_sort(calls, std::greater(),
                           [&](const Call* call) { return merit(call->gain, call->bits); });
  return calls;
}

std::vector<learn::Extension<StrokeCover::Rule>> StrokeCover::extensions(const List& list,
                                                                         double room,
                                                                         Budget& budget) {
  std::vector<learn::Extension<Rule>> result;
  for (Call* const call : next_calls(list, room, budget)) {
    result.push_back({call, call->painting.covered, call->bits});
  }
  return result;
}

}  // namespace

void deduce_brushwork(const RuleContext& context) {
  constexpr std::array<PassLimits, 7> kPasses = {{{7, 1, 1, 2, 1},
                                                  {9, 2, 2, 2, 1},
                                                  {10, 3, 3, 2, 2},
                                                  {12, 3, 4, 4, 3},
                                                  {16, 5, 6, 4, 5},
                                                  {20, 8, 12, 4, 9},
                                                  {24, 12, 30, 4, 16}}};
  constexpr double kShortestBits = 22;
  const std::vector<FigureGround> scenes = figure_grounds_of(context.problem);
  std::deque<StrokeCover> covers;
  std::deque<learn::CoverSearch<StrokeCover>> searches;
  // A less likely choice of ground starts some passes later.
  constexpr std::size_t kLag = 2;
  for (std::size_t pass = 0; pass < kPasses.size() + kLag; ++pass) {
    for (std::size_t n = 0; n < scenes.size() && kLag * n <= pass; ++n) {
      const double room =
          (covers.empty() ? context.sink.bits_to_beat() : covers[0].most_bits()) - scenes[n].bits;
      if (pass - kLag * n >= kPasses.size() || room < kShortestBits + 3.0 * pass ||
          context.budget.is_spent())
        continue;
      if (n == covers.size()) searches.emplace_back(covers.emplace_back(context, scenes[n]));
      const PassLimits& breadth = kPasses[pass - kLag * n];
      if (n < covers.size())
        searches[n].run({covers[n].start(breadth)}, context.budget, breadth.lists);
    }
  }
  if (!covers.empty()) covers[0].propose_misses(searches[0].nearest());
}

}  // namespace arcbatt::search
