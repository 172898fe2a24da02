#include "search/views/splits.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "base/seen.hpp"
#include "learn/network.hpp"
#include "search/views/attribution.hpp"

namespace arcbatt::search {
namespace {

using ops::Offset;
using ops::Reading;

constexpr int kMostPiecesOfGrid = 50;
constexpr double kLoopBits = 4;
constexpr int kWidestMargin = 3;
constexpr std::size_t kMostTestPieces = 3;

/// A layer, and how to read the objects that the pieces are for.
struct Split {
  Term layer;
  Reading reading;
  double bits = 0;
};

std::vector<Split> splits_to_try(const Problem& problem) {
  const Term figure = figure_of(problem);
  std::vector<Split> splits = {
      {figure, Reading::kMixedCorners, 0},
      {figure, Reading::kCorners, 1},
      {figure, Reading::kByColour, 1},
      {term("cut_at_lines(I, WHOLE_LINES, CLEAR)"), Reading::kMixedSides, 1},
      {term("zones(_0, MIXED_BY_CORNERS, WHOLE_BOX, 0)", {figure}), Reading::kMixedSides, 2},
      {Term(), Reading::kRows, 2},
      {Term(), Reading::kColumns, 2},
      {figure, Reading::kMixedSides, 2},
      {figure, Reading::kNearby, 3},
      {term("outside(_0, full_lines(_0, STRAIGHT_WAYS))", {figure}), Reading::kMixedCorners, 4},
      {term("lacking(_0, BY_CORNERS, (SIZE, FROM_HIGHEST), 0)", {figure}), Reading::kMixedCorners,
       5},
      {term("having(_0, BY_CORNERS, (SIZE,), 1)", {figure}), Reading::kCells, 5}};
  for (const int colour : shared_colours(problem)) {
    if (figure == term("without(I, _0)", {colour})) continue;
    splits.push_back({term("only(I, _0)", {colour}), Reading::kCorners, 3});
    splits.push_back({term("without(I, _0)", {colour}), Reading::kMixedSides, 3});
    splits.push_back({term("without(_0, _1)", {figure, colour}), Reading::kMixedCorners, 4});
  }
  return splits;
}

struct PiecePair {
  arc::Grid input;
  arc::Grid output;
  bool is_tangled = false;
  int place = 0;  ///< How many of its demo's pieces of its kind come before it.
};

/// The distinct pairs of pieces. Nothing if one piece has two clear results, as no program has.
std::optional<std::vector<PiecePair>> pairs_of(const Problem& problem,
                                               const std::vector<ops::Splitter>& pieces,
                                               const std::vector<Attribution>& attributions,
                                               int margin, Budget& budget) {
  std::vector<PiecePair> pairs;
  std::map<std::uint64_t, std::size_t> places;
  for (std::size_t demo = 0; demo < problem.demos(); ++demo) {
    const arc::Grid& output = problem.outputs[demo];
    std::array<int, 4> counts{};
    for (int n = 0; n < pieces[demo].objects().size(); ++n) {
      PiecePair pair{pieces[demo].cut(n, margin), {}, attributions[demo].is_tangled[n]};
      if (pair.input.cells.empty()) continue;
      budget.spend(1 + pair.input.cells.size() / 300);
      pair.output = pair.input;
      const Offset corner = pieces[demo].box(n, margin).corner();
      ops::for_each_place(pair.output, [&](Offset inner) {
        const Offset place = inner + corner;
        if (attributions[demo].causes[place.i * output.width + place.j] == n)
          ops::at(pair.output, inner) = ops::at(output, place);
      });
      const auto [place, is_new] =
          places.try_emplace(hash_of(pair.input.cells, pair.input.width), pairs.size());
      if (is_new) {
        pair.place = counts[(pair.is_tangled ? 2 : 0) + (pair.input == pair.output ? 1 : 0)]++;
        pairs.push_back(std::move(pair));
      } else if (const PiecePair& twin = pairs[place->second];
                 !twin.is_tangled && !pair.is_tangled && twin.output != pair.output) {
        return {};
      }
    }
  }
  return pairs;
}

/// Each pair costs time, so it takes only a few: from every demo, clear ones, and mostly changed
/// ones.
Problem sample_of(std::vector<PiecePair> pairs, std::size_t most) {
  const auto is_changed = [](const PiecePair& pair) { return pair.input != pair.output; };
  std::ranges::stable_sort(pairs, {}, [&](const PiecePair& pair) {
    return std::pair(pair.is_tangled, is_changed(pair) ? 2 * pair.place : 1 + 4 * pair.place);
  });
  Problem problem;
  int changed = 0;
  for (PiecePair& pair : pairs) {
    if (problem.demos() == most || (pair.is_tangled && changed >= 3)) break;
    changed += is_changed(pair) ? 1 : 0;
    problem.inputs.push_back(std::move(pair.input));
    problem.outputs.push_back(std::move(pair.output));
  }
  return changed > 0 ? problem : Problem();
}

/// The largest new pieces of the test inputs, on which rival programs are the likeliest to differ.
void add_test_pieces(std::span<const ops::Splitter> tests, int margin, Problem& problem) {
  std::vector<std::tuple<int, std::size_t, int>> order;
  for (std::size_t test = 0; test < tests.size(); ++test) {
    for (int n = 0; n < tests[test].objects().size(); ++n)
      order.emplace_back(-tests[test].objects()[n].size(), test, n);
  }
  std::ranges::sort(order);
  for (const auto& [size, test, n] : order) {
    if (problem.inputs.size() == problem.demos() + kMostTestPieces) return;
    arc::Grid piece = tests[test].cut(n, margin);
    if (!piece.cells.empty() && std::ranges::count(problem.inputs, piece) == 0)
      problem.inputs.push_back(std::move(piece));
  }
}

std::optional<Subproblem> split_view(const Problem& problem, const Split& split,
                                     const std::vector<arc::Grid>& layers, std::size_t most_demos,
                                     Seen& seen, Budget& budget) {
  std::vector<ops::Splitter> pieces;
  int count = 0;
  std::size_t whole = 0;
  std::uint64_t hash = 0;
  for (std::size_t n = 0; n < layers.size(); ++n) {
    if (!ops::same_shape(layers[n], problem.inputs[n])) return {};
    const ops::Objects& objects =
        pieces.emplace_back(problem.inputs[n], layers[n], split.reading).objects();
    budget.spend(2 + layers[n].cells.size() / 150);
    if (objects.size() == 0 || objects.size() > kMostPiecesOfGrid) return {};
    const auto fills_grid = [&](const ops::Object& object) {
      return std::cmp_greater(5 * object.size(), 3 * layers[n].cells.size());
    };
    whole += std::ranges::any_of(objects, fills_grid) ? 1 : 0;
    count += n < problem.demos() ? objects.size() : 0;
    for (const ops::Object& object : objects)
      hash = mix(hash_of(std::span(&object.box, 1), hash), object.size());
  }
  // A piece that is most of its grid is the same task again.
  if (2 * whole >= layers.size() || !seen.improves(hash)) return {};
  std::vector<Attribution> attributions;
  int margin = 0;
  bool covers_others = false;
  for (std::size_t n = 0; n < problem.demos(); ++n) {
    attributions.emplace_back(problem.inputs[n], problem.outputs[n], pieces[n]);
    budget.spend(3 + layers[n].cells.size() / 60);
    margin = std::max(margin, attributions[n].margin);
    covers_others = covers_others || attributions[n].covers_others;
  }
  if (margin > kWidestMargin) margin = ops::kWholeGrid;
  const bool is_single = std::cmp_equal(count, problem.demos());
  if (is_single && margin == ops::kWholeGrid) return {};
  const auto pairs = pairs_of(problem, pieces, attributions, margin, budget);
  if (!pairs) return {};
  Subproblem subproblem;
  subproblem.problem = sample_of(*pairs, most_demos);
  if (subproblem.problem.demos() < std::min<std::size_t>(problem.demos(), 3)) return {};
  add_test_pieces(std::span(pieces).subspan(problem.demos()), margin, subproblem.problem);

  const Term how =
      Term::tuple({split.reading, margin == ops::kWholeGrid ? Term::name("WHOLE_GRID") : margin,
                   Term::name(covers_others ? "OVER_OTHERS" : "UNDER_OTHERS")});
  subproblem.view = {Term(), term("for_each(I, _1, _2, _0)", {Term::name("_0"), split.layer, how}),
                     kLoopBits + split.bits, ViewKind::kPieces};
  const auto clear = std::ranges::count(*pairs, false, &PiecePair::is_tangled);
  const auto changed = std::ranges::count_if(
      *pairs, [](const PiecePair& pair) { return pair.input != pair.output; });
  const auto all = std::ssize(*pairs);
  subproblem.hints = {learn::share(clear, all),
                      learn::share(changed, all),
                      learn::share(all, count),
                      learn::magnitude(4 * count / problem.demos()),
                      8 * std::min(margin, kWidestMargin + 1),
                      learn::flag(split.layer == Term())};
  subproblem.promise = 3 * static_cast<double>((clear + 1) * (changed + all)) /
                       static_cast<double>((all + 1) * 2 * all) /
                       (2 + split.bits + (margin == ops::kWholeGrid ? 1 : 0));
  return subproblem;
}

}  // namespace

std::vector<Subproblem> split_views(CandidateSink& sink, Budget& budget) {
  const Problem& problem = sink.problem();
  if (!problem.keeps_shape()) return {};
  const std::size_t most_demos = 5 + learn::magnitude(budget.left() / 100'000) / 3;
  std::vector<Subproblem> subproblems;
  Seen seen;
  for (const Split& split : splits_to_try(problem)) {
    if (budget.is_spent()) break;
    auto view = split_view(problem, split, sink.run(split.layer, budget), most_demos, seen, budget);
    if (view) subproblems.push_back(std::move(*view));
  }
  return subproblems;
}

}  // namespace arcbatt::search
