// How `StrokeFinder` ranks its tools' strokes, and what a chosen one paints.

#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "search/strokes/strokes.hpp"

namespace arcbatt::search::strokes {
namespace {

using namespace ops;
using Pen = CellTable::Pen;

constexpr int way_of(Offset step) {
  return static_cast<int>(std::ranges::find(kSteps, step) - kSteps.begin());
}
constexpr auto kTurnedWays = [] {
  std::array<std::array<int, kTurns>, kNoWay + 1> ways{};
  for (int n = 0; n < (kNoWay + 1) * kTurns; ++n) {
    ways[n / kTurns][n % kTurns] = way_of(turned(step_of(n / kTurns), n % kTurns, 1, 1));
  }
  return ways;
}();

/// Whether `own` stands for all its images under `turns`.
template <class Image>
bool is_first_image(int own, Turns turns, Image image) {
  for (int turn = 0; turn < kTurns; ++turn) {
    if (includes(turns, turn) && image(turn) < own) return false;
  }
  return true;
}

double pen_bits(Probe pen, Turns turns) {
  const double choice = turns == Turns::kAll || turns == Turns::kUpright ? 0 : 3;
  return choice + (pen.sense == Sense::kEnd ? 3 : bits_of(pen, turns));
}

/// Whether a stroke that goes up may take its colour from this. For other ways it is turned.
bool is_stroke_pen(Probe pen) {
  constexpr std::array<Probe, 12> kPens = {{{Sense::kColour},
                                            {Sense::kAround},
                                            {Sense::kNearestOther},
                                            {Sense::kFigureMain},
                                            {Sense::kFigureOdd},
                                            {Sense::kLayerMain},
                                            {Sense::kLayerOdd},
                                            {Sense::kLayerOther},
                                            {Sense::kSeen, {-1, 0}},
                                            {Sense::kSeen, {1, 0}},
                                            {Sense::kSeenLast, {1, 0}},
                                            {Sense::kFigureSees, {-1, 0}}}};
  return pen.sense == Sense::kEnd || std::ranges::find(kPens, pen) != kPens.end();
}

void keep_best(std::vector<StrokeCandidate>& list, int count) {
  std::ranges::stable_sort(list, std::greater(), &StrokeCandidate::score);
  if (std::ssize(list) > count) list.resize(count);
}

}  // namespace

Goal StrokeFinder::goal_of(const StrokeCandidate& candidate) {
  const Stroke& stroke = candidate.stroke;
  Goal goal{stroke.turns,
            {},
            {},
            {stroke.step, stroke.pen.sense == Sense::kEnd ? Offset{} : stroke.pen.step}};
  CellSet all = table_.no_cells();
  for (int turn = 0; turn < kTurns; ++turn) {
    if (!includes(stroke.turns, turn)) continue;
    const int number = table_.pens()[candidate.pen].turned[turn];
    const Pen& pen = table_.pens()[number];
    CellSet& useful = goal.useful[turn] = table_.no_cells();
    CellSet& harmful = goal.harmful[turn] = table_.no_cells();
    if (candidate.tool < 0) {
      for (std::size_t n = 0; n < all.size(); ++n) {
        useful[n] = pen.suits[n] & open_[n] & changed_[n];
        harmful[n] = pen.flows[n] & ~pen.suits[n] & open_[n];
      }
    } else {
      const int way = kTurnedWays[way_of(stroke.step)][turn];
      std::vector<Trace>& traces = tools_[candidate.tool].all[way];
      if (traces.empty() && (stroke.brush == Brush::kRay || leaves_by_next_cell(stroke)))
        trace_all(stroke, way, sources_, traces);
      const std::vector<std::int8_t>& colours = colours_of(number);
      for (const Trace& each : traces) {
        if (colours[each.cell] == kNoColour) continue;
        const bool suits = each.need == kAnyPen || each.need == colours[each.cell];
        if (!suits || each.last > each.first) insert(suits ? useful : harmful, each.cell);
      }
      work_ += 3 * traces.size();
    }
    for (std::size_t n = 0; n < all.size(); ++n) all[n] |= useful[n];
    work_ += 150;
  }
  const int count = std::max(learn::count(all), 1);
  goal.worth = cell_bits() * candidate.reach / count;
  goal.useful_cells = count;
  return goal;
}

void StrokeFinder::add_dots(Turns turns, int count, std::vector<StrokeCandidate>& list) {
  std::array<std::vector<StrokeCandidate>, 2> kinds;
  CellSet useful(wrong_.size()), harmful(open_.size());
  const std::deque<Pen>& pens = table_.pens();
  const double worth = cell_bits() + 2;
  for (int number = 0; number < std::ssize(pens); ++number) {
    const Pen& first = pens[number];
    if (!is_first_image(number, turns, [&](int turn) { return first.turned[turn]; })) continue;
    std::ranges::fill(useful, 0);
    std::ranges::fill(harmful, 0);
    for (int turn = 0; turn < kTurns; ++turn) {
      if (!includes(turns, turn) || (turn != kNoTurn && first.turned[turn] == number)) continue;
      const Pen& pen = pens[first.turned[turn]];
      for (std::size_t n = 0; n < useful.size(); ++n) useful[n] |= pen.suits[n];
      for (std::size_t n = 0; n < harmful.size(); ++n) harmful[n] |= pen.flows[n] & ~pen.suits[n];
    }
    work_ += 60 + 3 * open_.size();
    StrokeCandidate candidate{{Brush::kDot, turns, {}, first.probe},
                              pen_bits(first.probe, turns),
                              learn::count_common(useful, wrong_),
                              0,
                              number};
    if (candidate.reach == 0) continue;
    candidate.score = candidate.reach * worth - 2 * candidate.bits -
                      confusion(candidate.reach, learn::count_common(harmful, open_));
    kinds[first.probe.sense == Sense::kEnd ? 0 : 1].push_back(candidate);
  }
  for (std::vector<StrokeCandidate>& kind : kinds) {
    keep_best(kind, count);
    list.insert(list.end(), kind.begin(), kind.end());
  }
}

void StrokeFinder::add_strokes(int number, int pen, std::span<const Turns> turn_sets,
                               std::vector<StrokeCandidate>& list) {
  const Tool& tool = tools_[number];
  const std::deque<Pen>& pens = table_.pens();
  const Probe probe = pens[pen].probe;
  // For each way, the cells that it mends and then those that it starts from.
  const std::size_t mended_words = wrong_.size(), words = mended_words + sources_.back() / 64 + 1;
  CellSet sets(kWays * words), all(words);
  std::array<int, kWays> pen_of{};
  for (int way = 0; way < kWays; ++way) {
    if (tool.fruitful[way].empty()) continue;
    const bool is_turned = probe.sense != Sense::kEnd && probe.step != Offset{};
    const auto own =
        is_turned
            ? std::ranges::find(pens, Probe{probe.sense, step_of(way) * -probe.step.i}, &Pen::probe)
            : pens.begin() + pen;
    if (own == pens.end()) continue;
    pen_of[way] = static_cast<int>(own - pens.begin());
    const std::vector<std::int8_t>& colours = colours_of(pen_of[way]);
    const int offset = static_cast<int>(64 * way * words);
    int last_first = -1;
    for (const Trace& each : tool.fruitful[way]) {
      if (each.need != kAnyPen && each.need != colours[each.cell]) continue;
      insert(sets, offset + static_cast<int>(64 * mended_words) + each.cell);
      if (std::exchange(last_first, each.first) == each.first) continue;
      for (int n = each.first; n < each.last; ++n) insert(sets, offset + pool_[n]);
      work_ += each.last - each.first;
    }
    work_ += 60 + 2 * tool.fruitful[way].size();
  }
  const double worth = cell_bits();
  for (const Turns turns : turn_sets) {
    for (int way = 0; way < kWays; ++way) {
      if (!is_first_image(way, turns, [=](int turn) { return kTurnedWays[way][turn]; })) continue;
      std::ranges::fill(all, 0);
      int some = -1;
      for (int turn = 0; turn < kTurns; ++turn) {
        const int image = kTurnedWays[way][turn];
        if (!includes(turns, turn) || tool.fruitful[image].empty()) continue;
        for (std::size_t n = 0; n < words; ++n) all[n] |= sets[image * words + n];
        some = pens[pen_of[image]].turned[inverse_turn(turn)];
      }
      const int reach = some < 0 ? 0 : learn::count(std::span(all).first(mended_words));
      if (reach == 0) continue;
      const int count = learn::count(std::span(all).subspan(mended_words));
      const double bits = tool.bits + pen_bits(pens[some].probe, turns) +
                          (turns == Turns::kAll || way == kNoWay ? 0 : 2);
      list.push_back({{tool.stroke.brush, turns, step_of(way), pens[some].probe,
                       tool.stroke.reactions, tool.stroke.goal},
                      bits,
                      reach,
                      reach * worth - 2 * bits - count -
                          confusion(count, static_cast<int>(sources_.size()) - count),
                      some,
                      number});
      work_ += 80;
    }
  }
}

std::vector<StrokeCandidate> StrokeFinder::candidates(const CellSet& open, int count,
                                                      std::span<const Turns> turn_sets,
                                                      Budget& budget) {
  set_open(open);
  std::vector<StrokeCandidate> all;
  for (const Turns turns : turn_sets) add_dots(turns, count, all);
  // Strokes for every way have more starts, which lowers their score, so they are ranked apart.
  std::array<std::vector<StrokeCandidate>, 2> strokes;
  int furthest = 0;
  for (int tool = 0; tool < std::ssize(tools_); ++tool) {
    const int reach = try_out(tools_[tool]);
    furthest = std::max(furthest, reach);
    if (reach * (1 + count) <= furthest || 2 * reach * (1 + count) <= learn::count(wrong_))
      continue;
    std::vector<StrokeCandidate> list;
    for (int pen = 0; pen < std::ssize(table_.pens()); ++pen) {
      const Pen& own = table_.pens()[pen];
      const bool is_spent =
          own.probe.sense == Sense::kEnd && learn::count_common(own.suits, wrong_) == 0;
      if (is_stroke_pen(own.probe) && !is_spent) add_strokes(tool, pen, turn_sets, list);
    }
    std::array<std::vector<StrokeCandidate>, 2> kinds;
    for (const StrokeCandidate& candidate : list)
      kinds[candidate.stroke.turns == Turns::kAll ? 0 : 1].push_back(candidate);
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      keep_best(kinds[kind], count);
      strokes[kind].insert(strokes[kind].end(), kinds[kind].begin(), kinds[kind].end());
    }
    if (!pay(budget)) return {};
  }
  keep_best(strokes[0], count + 1);
  keep_best(strokes[1], count);
  for (const std::vector<StrokeCandidate>& kind : strokes)
    all.insert(all.end(), kind.begin(), kind.end());
  std::ranges::stable_sort(all, std::greater(), &StrokeCandidate::reach);
  return all;
}

Painting StrokeFinder::painting(const StrokeCandidate& candidate, const Conjunction& conjunction) {
  const Stroke& stroke = candidate.stroke;
  Painting result{table_.no_cells(), table_.no_cells()};
  for (int turn = 0; turn < kTurns; ++turn) {
    if (!includes(stroke.turns, turn)) continue;
    const int number = table_.pens()[candidate.pen].turned[turn];
    const Pen& pen = table_.pens()[number];
    const CellSet starts = learn::narrowed(cells_meeting(table_, conjunction, turn), pen.flows);
    work_ += 100 + 100 * conjunction.conditions.size();
    if (candidate.tool < 0) {
      for (std::size_t n = 0; n < starts.size(); ++n) {
        result.covered[n] |= starts[n];
        result.spoilt[n] |= starts[n] & ~pen.suits[n];
      }
      continue;
    }
    const std::vector<std::int8_t>& colours = colours_of(number);
    for (const int cell : sources_) {
      if (!has(starts, cell)) continue;
      const auto& [demo, place, index] = table_.cells()[cell];
      const auto& dabs = tracers_[demo].trace(stroke, place, turned(stroke.step, turn, 1, 1));
      for (const PaintedCell& dab : dabs) {
        const int covered = table_.cell_at(demo, dab.place);
        insert(result.covered, covered);
        if ((dab.dye == kNoColour ? colours[cell] : dab.dye) != wanted_[covered])
          insert(result.spoilt, covered);
      }
      work_ += 20 + 5 * dabs.size();
    }
  }
  return result;
}

}  // namespace arcbatt::search::strokes
