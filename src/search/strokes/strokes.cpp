#include "search/strokes/strokes.hpp"

#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

namespace arcbatt::search::strokes {
namespace {

using namespace ops;
using Pen = CellTable::Pen;

constexpr int kAnyPen = -2;
constexpr int kNoPen = -3;
constexpr int kNoWay = 8;

constexpr Offset step_of(int way) { return way == kNoWay ? Offset{} : kSteps[way]; }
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

Stroke ray(Reaction usual) {
  Stroke stroke{Brush::kRay};
  std::fill_n(stroke.reactions.begin(), kColours, usual);
  return stroke;
}

/// Whether it paints nothing unless it paints the next cell.
bool leaves_by_next_cell(const Stroke& stroke) {
  return stroke.brush == Brush::kDab || stroke.brush >= Brush::kElbow ||
         (stroke.brush == Brush::kRay && stroke.reactions[kColours - 1] != Reaction::kUnder &&
          stroke.reactions[kColours - 1] != Reaction::kOver);
}

void keep_best(std::vector<StrokeCandidate>& list, int count) {
  std::ranges::stable_sort(list, std::greater(), &StrokeCandidate::score);
  if (std::ssize(list) > count) list.resize(count);
}

}  // namespace

StrokeFinder::StrokeFinder(const FigureGround& scene, CellTable& table)
    : scene_(scene), table_(table), changed_(table.no_cells()) {
  for (const auto& [demo, place, index] : table.cells()) {
    const int cell = static_cast<int>(wanted_.size());
    wanted_.push_back(scene.problem->outputs[demo].cells[index]);
    if (cell < scene.changes) insert(changed_, cell);
    if (scene.layers[demo].cells[index] == kClear) continue;
    sources_.push_back(cell);
    for (int way = 0; way < kNoWay; ++way) {
      const Offset next = place + kSteps[way];
      if (!contains(scene.layers[demo], next)) continue;
      exits_[way].emplace_back(
          cell, at(scene.layers[demo], next) == kClear ? table.cell_at(demo, next) : -1);
    }
  }
  tracers_.reserve(scene.demos());
  for (int demo = 0; demo < scene.demos(); ++demo) tracers_.emplace_back(table.senses(demo));
  work_ += 3 * wanted_.size() + 40 * sources_.size();
}

bool StrokeFinder::pay(Budget& budget) { return budget.spend(std::exchange(work_, 0) / 1000); }

void StrokeFinder::deepen(double bits, Budget& budget) {
  // Those that start from every source take long where there are many.
  const double lag = std::log2(std::max(1.0, static_cast<double>(sources_.size()) / 60));
  const std::array<Tool, 10> tools = {{{ray(Reaction::kHalt), 3},
                                       {ray(Reaction::kUnder), 3},
                                       {ray(Reaction::kOver), 4},
                                       {{Brush::kDab}, 3},
                                       {{Brush::kFlood}, 4},
                                       {{Brush::kFigure}, 5},
                                       {{Brush::kBox}, 5},
                                       {{Brush::kCopy}, 7},
                                       {{Brush::kSpacedCopy}, 7},
                                       {{Brush::kFold}, 6}}};
  for (const Tool& tool : tools) {
    const bool is_quick = leaves_by_next_cell(tool.stroke) || tool.stroke.brush == Brush::kFigure ||
                          tool.stroke.brush == Brush::kBox;
    const double rarity = tool.bits + (is_quick ? 0 : lag);
    if (rarity > depth_ && rarity <= bits) tools_.push_back(tool);
  }
  add_linking_tools(depth_, bits);
  depth_ = bits;
  if (!has_reactions_) learn_reactions(budget);
}

void StrokeFinder::add_linking_tools(double from, double to) {
  constexpr int kMostCells = 16;
  for (int goal = kClear; goal < kColours; ++goal) {
    const double bits = goal == kClear ? 7 : 9;
    bool has_goal = bits > from && bits <= to;
    for (int demo = 0; has_goal && demo < scene_.demos(); ++demo) {
      const Census& census = table_.senses(demo).census();
      const int count = census.counts[goal == kClear ? std::max<int>(census.rarest(), 0) : goal];
      has_goal = count > 0 && count <= kMostCells;
    }
    if (!has_goal) continue;
    for (const Brush brush : {Brush::kElbow, Brush::kPath})
      tools_.push_back({{.brush = brush, .goal = goal}, bits});
  }
}

void StrokeFinder::set_open(const CellSet& open) {
  open_ = open;
  wrong_ = learn::narrowed(open, changed_);
  wrong_.resize((scene_.changes + 63) / 64);
  has_wrong_ground_ = false;
  for (int cell = 0; cell < scene_.changes && !has_wrong_ground_; ++cell) {
    const auto& [demo, place, index] = table_.cells()[cell];
    has_wrong_ground_ = has(open_, cell) && scene_.layers[demo].cells[index] == kClear;
  }
  CellSet any = table_.no_cells(), blocked = any;
  for (int way = 0; way < kNoWay; ++way) {
    starts_[way].clear();
    inner_starts_[way].clear();
    for (const auto& [source, next] : exits_[way]) {
      if (next >= scene_.changes && has(open_, next)) {
        insert(blocked, source);
        continue;
      }
      inner_starts_[way].push_back(source);
      if (next < 0) continue;
      starts_[way].push_back(source);
      insert(any, source);
    }
    work_ += 2 * exits_[way].size();
  }
  starts_[kNoWay].clear();
  inner_starts_[kNoWay].clear();
  for (const int source : sources_) {
    if (has(blocked, source)) continue;
    inner_starts_[kNoWay].push_back(source);
    if (has(any, source)) starts_[kNoWay].push_back(source);
  }
  pool_.clear();
}

double StrokeFinder::cell_bits() const {
  return 2 + std::log2(static_cast<double>(wanted_.size()) / scene_.changes);
}

const std::vector<std::int8_t>& StrokeFinder::colours_of(int pen) {
  pen_colours_.resize(table_.pens().size());
  std::vector<std::int8_t>& colours = pen_colours_[pen];
  if (!colours.empty() || sources_.empty()) return colours;
  const Probe probe = table_.pens()[pen].probe;
  std::vector<const int*> planes;
  for (int demo = 0; demo < scene_.demos() && probe.sense != Sense::kEnd; ++demo) {
    planes.push_back(table_.senses(demo).read(probe).data());
  }
  colours.resize(sources_.back() + 1);
  for (const int cell : sources_) {
    const auto& [demo, place, index] = table_.cells()[cell];
    const int read = planes.empty() ? probe.step.i : planes[demo][index];
    colours[cell] = static_cast<std::int8_t>(read == kClear ? scene_.grounds[demo] : read);
  }
  work_ += 200 + 2 * sources_.size();
  return colours;
}

StrokeFinder::Trace StrokeFinder::trace(const Stroke& stroke, int cell, Offset step) {
  const auto& [demo, place, index] = table_.cells()[cell];
  const std::vector<PaintedCell>& dabs = tracers_[demo].trace(stroke, place, step);
  work_ += (stroke.brush >= Brush::kElbow ? 150
            : stroke.brush != Brush::kRay ? 25
            : step == Offset{}            ? 200
                                          : 50) +
           6 * dabs.size();
  const int first = static_cast<int>(pool_.size());
  int need = kAnyPen;
  for (const PaintedCell& dab : dabs) {
    const int covered = table_.cell_at(demo, dab.place);
    if (!has(open_, covered)) continue;
    if (dab.dye == kNoColour && need == kAnyPen) need = wanted_[covered];
    if ((dab.dye == kNoColour ? need : dab.dye) != wanted_[covered]) {
      pool_.resize(first);
      return {cell, kNoPen};
    }
    if (covered < scene_.changes) pool_.push_back(covered);
  }
  return {cell, need, first, static_cast<int>(pool_.size())};
}

void StrokeFinder::trace_all(const Stroke& stroke, int way, std::span<const int> cells,
                             std::vector<Trace>& traces) {
  const bool is_of_figure = stroke.brush == Brush::kFigure || stroke.brush == Brush::kBox;
  const bool is_shared = is_of_figure || stroke.brush == Brush::kFlood;
  for (const int cell : cells) {
    if (!is_shared) {
      traces.push_back(trace(stroke, cell, step_of(way)));
      continue;
    }
    // A stroke that is the same from many cells is kept at its object's first cell.
    const auto& [demo, place, index] = table_.cells()[cell];
    const Senses& senses = table_.senses(demo);
    const Objects& objects = is_of_figure ? senses.figures() : senses.regions();
    const int object = objects.owner(place + step_of(way));
    if (object == Objects::kNone) continue;
    Trace& known = shared_[table_.cell_at(demo, objects[object].places[0])];
    if (known.cell < 0) known = trace(stroke, cell, step_of(way));
    traces.push_back({cell, known.need, known.first, known.last});
    work_ += 8;
  }
}

int StrokeFinder::try_out(Tool& tool) {
  const Brush brush = tool.stroke.brush;
  const bool is_of_figure = brush == Brush::kFigure || brush == Brush::kBox;
  const bool covers_figures = brush == Brush::kFigure || brush == Brush::kFlood ||
                              std::ranges::count(tool.stroke.reactions, Reaction::kHalt) < 2;
  if (is_of_figure || brush == Brush::kFlood) shared_.assign(wanted_.size(), Trace{-1});
  const std::size_t kept = pool_.size();
  for (int way = 0; way < kWays; ++way) {
    tool.all[way].clear();
    tool.fruitful[way].clear();
    if ((way == kNoWay ? brush > Brush::kBox : is_of_figure) ||
        !(has_wrong_ground_ || covers_figures))
      continue;
    if (leaves_by_next_cell(tool.stroke)) {
      trace_all(tool.stroke, way, starts_[way], tool.fruitful[way]);
    } else if (brush == Brush::kRay) {
      trace_all(tool.stroke, way, inner_starts_[way], tool.fruitful[way]);
    } else {
      trace_all(tool.stroke, way, sources_, tool.all[way]);
      tool.fruitful[way] = tool.all[way];
    }
    std::erase_if(tool.fruitful[way], [](const Trace& each) { return each.last == each.first; });
  }
  CellSet mended(wrong_.size());
  for (std::size_t n = kept; n < pool_.size(); ++n) insert(mended, pool_[n]);
  return learn::count(mended);
}

/// How much a ray mends: in all, in its source's colour, and from each colour.
int StrokeFinder::promise(const Stroke& stroke) {
  constexpr int kAll = kColours, kOwn = kColours + 1;
  std::vector<unsigned> painters(scene_.changes);
  int count = 0;
  for (int way = 0; way < kNoWay; ++way) {
    for (const int start : starts_[way]) {
      const Trace traced = trace(stroke, start, kSteps[way]);
      const auto& [demo, place, index] = table_.cells()[start];
      const int colour = scene_.layers[demo].cells[index];
      const unsigned bits = 1U << colour | 1U << kAll | (traced.need == colour ? 1U << kOwn : 0);
      for (int n = traced.first; n < traced.last; ++n) {
        for (unsigned fresh = bits & ~painters[pool_[n]]; fresh != 0; fresh &= fresh - 1) ++count;
        painters[pool_[n]] |= bits;
      }
      pool_.clear();
    }
  }
  return count;
}

/// Climbs from the ray that halts at everything, changing one reaction at a time.
void StrokeFinder::learn_reactions(Budget& budget) {
  constexpr int kMostChanges = 3, kUsual = -1, kLeastGain = 8;
  set_open(table_.all_cells());
  std::vector<int> things = {kUsual, kNoColour};
  for (int colour = 0; colour < kColours; ++colour) {
    int demos = 0;
    for (int demo = 0; demo < scene_.demos(); ++demo)
      demos += table_.senses(demo).census().counts[colour] > 0 ? 1 : 0;
    if (demos >= std::min(2, scene_.demos())) things.push_back(colour);
  }
  // With many starts it takes long, and waits for a deeper search.
  std::size_t starts = 1;
  for (int way = 0; way < kNoWay; ++way) {
    // No reaction can mend a ray that does harm before it meets anything.
    std::erase_if(starts_[way], [&](int start) {
      return trace(ray(Reaction::kHalt), start, kSteps[way]).need == kNoPen;
    });
    starts += starts_[way].size();
  }
  pool_.clear();
  if (std::log2(starts * things.size()) > depth_ + 3) return;
  has_reactions_ = true;
  Stroke best = ray(Reaction::kHalt);
  int height = promise(best);
  for (int changes = 1; changes <= kMostChanges; ++changes) {
    const Stroke base = best;
    int top = height + kLeastGain;
    for (const int thing : things) {
      for (int n = 0; n < static_cast<int>(Reaction::kEnd) && pay(budget); ++n) {
        Stroke stroke = base;
        for (int met = 0; met <= kNoColour; ++met) {
          const bool is_usual =
              met < kColours && base.reactions[met] == base.reactions[kColours - 1];
          if (met == thing || (thing == kUsual && is_usual)) stroke.reactions[met] = Reaction(n);
        }
        const int reached = promise(stroke);
        if (reached > top) std::tie(best, top) = std::pair(stroke, reached);
      }
    }
    if (best.reactions == base.reactions) return;
    height = top;
    const auto is_best = [&](const Tool& tool) { return tool.stroke.reactions == best.reactions; };
    if (std::ranges::none_of(tools_, is_best)) tools_.push_back({best, 2.0 + 4 * changes});
  }
}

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
