#include "search/growth/easel.hpp"

#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

namespace arcbatt::search::growth {
namespace {

using namespace ops;

constexpr int kAnyPen = -2;
constexpr int kNoPen = -3;
constexpr int kNoWay = 8;
constexpr std::uint64_t kWorkInEvaluation = 260;

int way_of(Offset step) {
  return static_cast<int>(std::ranges::find(kSteps, step) - kSteps.begin());
}
Offset step_of(int way) { return way == kNoWay ? Offset{} : kSteps[way]; }

/// Whether `step` stands for all its images under `turns`.
bool is_first_image(Offset step, Turns turns) {
  for (int turn = 0; turn < kTurns; ++turn) {
    if (includes(turns, turn) && turned(step, turn, 1, 1) < step) return false;
  }
  return true;
}

double pen_bits(Probe pen, Turns turns) {
  const double choice = turns == Turns::kAll || turns == Turns::kUpright ? 0 : 3;
  return choice + (pen.sense == Sense::kEnd ? 3 : bits_of(pen, turns));
}

Stroke ray(Reaction usual) {
  Stroke stroke{Brush::kRay};
  std::fill_n(stroke.reactions.begin(), kColours, usual);
  return stroke;
}

void unite(CellSet& set, const CellSet& other) {
  for (std::size_t n = 0; n < set.size(); ++n) set[n] |= other[n];
}

void keep_best(std::vector<Prospect>& list, int count) {
  std::ranges::stable_sort(list, std::greater(), &Prospect::score);
  if (std::ssize(list) > count) list.resize(count);
}

}  // namespace

Easel::Easel(const Sheet& sheet, Survey& survey, Meter& meter)
    : sheet_(sheet), survey_(survey), meter_(meter) {
  for (const auto& [demo, place, index] : survey.cells()) {
    if (at(sheet.layers[demo], place) != kClear) sources_.push_back(std::ssize(wanted_));
    wanted_.push_back(at(sheet.problem->outputs[demo], place));
  }
  tracers_.reserve(sheet.demos());
  for (int demo = 0; demo < sheet.demos(); ++demo) tracers_.emplace_back(survey.senses(demo));
  clear();
  tools_ = {{ray(Reaction::kHalt), 3}, {ray(Reaction::kUnder), 3}, {ray(Reaction::kOver), 4},
            {{Brush::kDab}, 3},        {{Brush::kFlood}, 4},       {{Brush::kFigure}, 5},
            {{Brush::kBox}, 5},        {{Brush::kCopy}, 7},        {{Brush::kSpacedCopy}, 7},
            {{Brush::kFold}, 6}};
  add_linking_tools();
  learn_reactions();
}

void Easel::add_linking_tools() {
  constexpr int kMostCells = 16;
  std::vector<Census> censuses(sheet_.layers.begin(), sheet_.layers.end());
  for (int goal = kClear; goal < kColours; ++goal) {
    const auto has_goal = [&](const Census& census) {
      const int count = census.counts[goal == kClear ? std::max<int>(census.rarest(), 0) : goal];
      return count > 0 && count <= kMostCells;
    };
    if (!std::ranges::all_of(censuses, has_goal)) continue;
    for (const Brush brush : {Brush::kElbow, Brush::kPath}) {
      tools_.push_back({{.brush = brush, .goal = goal}, goal == kClear ? 7.0 : 9.0});
    }
  }
}

void Easel::clear(bool is_undercoat) {
  is_undercoat_ = is_undercoat;
  open_ = settled_ = survey_.no_cells();
  for (int cell = 0; cell < sheet_.changes; ++cell) insert(open_, cell);
}

void Easel::settle(const std::vector<int>& painting) {
  for (int cell = 0; cell < std::ssize(painting); ++cell) {
    if (painting[cell] != kNoColour) insert(settled_, cell);
  }
  for (std::size_t n = 0; n < open_.size(); ++n) open_[n] &= ~settled_[n];
}

double Easel::cell_bits() const {
  return 2 + std::log2(static_cast<double>(wanted_.size()) / sheet_.changes);
}

const Easel::Ink& Easel::ink_of(Probe pen) {
  const auto [entry, is_new] = inks_.try_emplace(pen);
  Ink& ink = entry->second;
  if (!is_new) return ink;
  ink = {std::vector<std::int8_t>(wanted_.size()), survey_.no_cells(), survey_.no_cells()};
  std::vector<const int*> planes;
  for (int demo = 0; demo < sheet_.demos() && pen.sense != Sense::kEnd; ++demo) {
    planes.push_back(survey_.senses(demo).read(pen).data());
  }
  for (int cell = 0; cell < std::ssize(wanted_); ++cell) {
    const auto& [demo, place, index] = survey_.cells()[cell];
    const int read = planes.empty() ? pen.step.i : planes[demo][index];
    ink.colours[cell] = read == kClear ? sheet_.grounds[demo] : read;
    if (read != kNoColour) insert(ink.flows, cell);
    if (ink.colours[cell] == wanted_[cell]) insert(ink.suits, cell);
  }
  work_ += wanted_.size() / 2;
  return ink;
}

Easel::Trial Easel::attempt(const Stroke& stroke, int cell, Offset step) {
  const auto& [demo, place, index] = survey_.cells()[cell];
  const std::vector<Dab>& dabs = tracers_[demo].trace(stroke, place, step);
  work_ += 12 + 2 * dabs.size();
  const int first = static_cast<int>(pool_.size());
  int need = kAnyPen;
  for (const Dab& dab : dabs) {
    const int covered = survey_.cell_at(demo, dab.place);
    if (has(settled_, covered)) continue;
    if (dab.dye == kNoColour && need == kAnyPen) need = wanted_[covered];
    if ((dab.dye == kNoColour ? need : dab.dye) == wanted_[covered]) {
      if (is_open(covered)) pool_.push_back(covered);
    } else if (!is_undercoat_ || !is_open(covered)) {
      pool_.resize(first);
      return {cell, kNoPen};
    }
  }
  return {cell, need, first, static_cast<int>(pool_.size())};
}

int Easel::try_out(Tool& tool) {
  const Brush brush = tool.stroke.brush;
  const bool is_of_figure = brush == Brush::kFigure || brush == Brush::kBox;
  const bool is_shared = is_of_figure || brush == Brush::kFlood;
  // A stroke that is the same from many cells is kept at its object's first cell.
  std::vector<Trial> known(is_shared ? wanted_.size() : 0, Trial{-1});
  const std::size_t kept = pool_.size();
  for (int way = 0; way <= kNoWay; ++way) {
    std::vector<Trial>& trials = tool.trials[way];
    trials.clear();
    tool.fruitful[way].clear();
    if (way == kNoWay ? brush > Brush::kBox : is_of_figure) continue;
    for (const int cell : sources_) {
      const auto& [demo, place, index] = survey_.cells()[cell];
      const Senses& senses = survey_.senses(demo);
      const Objects& objects = is_of_figure ? senses.figures() : senses.regions();
      const int object = is_shared ? objects.owner(place + step_of(way)) : Objects::kNone;
      if (object == Objects::kNone) {
        trials.push_back(attempt(tool.stroke, cell, step_of(way)));
      } else {
        Trial& trial = known[survey_.cell_at(demo, objects[object].places[0])];
        if (trial.cell < 0) trial = attempt(tool.stroke, cell, step_of(way));
        trials.push_back({cell, trial.need, trial.first, trial.last});
        work_ += 4;
      }
      if (trials.back().last > trials.back().first) tool.fruitful[way].push_back(trials.back());
    }
  }
  CellSet painted = survey_.no_cells();
  for (std::size_t n = kept; n < pool_.size(); ++n) insert(painted, pool_[n]);
  return size_of(painted);
}

/// How much a ray paints rightly from where the plain one starts well: in all, in its source's
/// colour, and from each colour.
int Easel::promise(const Stroke& stroke, const Tool& plain) {
  const Ink& own = ink_of({});
  constexpr int kAll = kColours, kOwn = kColours + 1;
  std::vector<int> painters(sheet_.changes);
  const std::size_t kept = pool_.size();
  for (int way = 0; way < kNoWay; ++way) {
    for (const Trial& start : plain.trials[way]) {
      const Trial trial = attempt(stroke, start.cell, kSteps[way]);
      const int colour = own.colours[start.cell];
      const int bits = 1 << colour | 1 << kAll | (trial.need == colour ? 1 << kOwn : 0);
      for (int n = trial.first; n < trial.last; ++n) painters[pool_[n]] |= bits;
      pool_.resize(kept);
    }
  }
  std::array<int, kOwn + 1> counts{};
  for (int bits : painters) {
    for (; bits != 0; bits &= bits - 1) ++counts[std::countr_zero(static_cast<unsigned>(bits))];
  }
  work_ += painters.size() / 2;
  return std::reduce(counts.begin(), counts.end());
}

/// Climbs from the ray that halts at everything, changing one reaction at a time.
void Easel::learn_reactions() {
  constexpr int kMostChanges = 3, kUsual = -1, kLeastGain = 8;
  Tool plain = tools_[0];
  try_out(plain);
  for (int way = 0; way < kNoWay; ++way) {
    std::vector<Trial>& trials = plain.trials[way];
    std::erase_if(trials, [&](const Trial& trial) {
      const auto& [demo, place, index] = survey_.cells()[trial.cell];
      const Offset next = place + step_of(way);
      return peek(sheet_.layers[demo], next, kNoColour) != kClear ||
             !is_open(survey_.cell_at(demo, next));
    });
  }
  std::vector<int> things = {kUsual, kNoColour};
  for (const int cell : sources_) {
    const int colour = ink_of({}).colours[cell];
    if (std::ranges::find(things, colour) == things.end()) things.push_back(colour);
  }
  Meter meter = meter_.share(0.1);
  Stroke best = plain.stroke;
  int height = promise(best, plain);
  for (int changes = 1; changes <= kMostChanges; ++changes) {
    const Stroke base = best;
    int top = height + kLeastGain;
    for (const int thing : things) {
      for (int n = 0; n < static_cast<int>(Reaction::kEnd) && !meter.is_spent(); ++n) {
        Stroke stroke = base;
        for (int met = 0; met <= kNoColour; ++met) {
          const bool is_usual =
              met < kColours && base.reactions[met] == base.reactions[kColours - 1];
          if (met == thing || (thing == kUsual && is_usual)) stroke.reactions[met] = Reaction(n);
        }
        const int reached = promise(stroke, plain);
        if (reached > top) std::tie(best, top) = std::pair(stroke, reached);
        meter.spend(std::exchange(work_, 0) / kWorkInEvaluation);
      }
    }
    if (best.reactions == base.reactions) return;
    height = top;
    const auto is_best = [&](const Tool& tool) { return tool.stroke.reactions == best.reactions; };
    if (std::ranges::none_of(tools_, is_best)) tools_.push_back({best, 2.0 + 4 * changes});
  }
}

std::vector<Probe> Easel::fixed_pens() const {
  std::vector<Probe> pens;
  for (int cell = 0; cell < sheet_.changes; ++cell) {
    const Probe pen{Sense::kEnd, {sheet_.as_layer(survey_.cells()[cell].demo, wanted_[cell]), 0}};
    if (is_open(cell) && std::ranges::find(pens, pen) == pens.end()) pens.push_back(pen);
  }
  return pens;
}

Goal Easel::goal_of(const Prospect& prospect) {
  const Stroke& stroke = prospect.stroke;
  const bool is_fixed = stroke.pen.sense == Sense::kEnd;
  Goal goal{stroke.turns, {}, {}, {stroke.step, is_fixed ? Offset{} : stroke.pen.step}};
  const Tool& tool = tools_[prospect.tool];
  CellSet all = survey_.no_cells();
  for (int turn = 0; turn < kTurns; ++turn) {
    if (!includes(stroke.turns, turn)) continue;
    const Ink& ink = ink_of(is_fixed ? stroke.pen : turned(stroke.pen, turn));
    CellSet& useful = goal.useful[turn] = survey_.no_cells();
    CellSet& harmful = goal.harmful[turn] = survey_.no_cells();
    if (stroke.brush == Brush::kDot) {
      for (std::size_t n = 0; n < all.size(); ++n) {
        useful[n] = ink.suits[n] & open_[n];
        harmful[n] = ink.flows[n] & ~ink.suits[n] & ~settled_[n] & ~(is_undercoat_ ? open_[n] : 0);
      }
    } else {
      for (const Trial& trial : tool.trials[way_of(turned(stroke.step, turn, 1, 1))]) {
        if (!has(ink.flows, trial.cell)) continue;
        const bool suits = trial.need == kAnyPen || trial.need == ink.colours[trial.cell];
        if (!suits || trial.last > trial.first) insert(suits ? useful : harmful, trial.cell);
      }
    }
    unite(all, useful);
    work_ += 30;
  }
  goal.worth = cell_bits() * prospect.reach / std::max(size_of(all), 1);
  return goal;
}

void Easel::add_dots(Turns turns, std::vector<Prospect>& fixed, std::vector<Prospect>& read) {
  std::vector<Probe> pens = fixed_pens();
  for (const Probe probe : usual_probes()) {
    if (info_of(probe.sense).gives == SenseInfo::kHue && is_first_image(probe.step, turns)) {
      pens.push_back(probe);
    }
  }
  for (const Probe pen : pens) {
    Prospect prospect{{Brush::kDot, turns, {}, pen}, pen_bits(pen, turns)};
    const Goal goal = goal_of(prospect);
    CellSet useful = survey_.no_cells(), harmful = useful;
    for (int turn = 0; turn < kTurns; ++turn) {
      if (!includes(turns, turn)) continue;
      unite(useful, goal.useful[turn]);
      unite(harmful, goal.harmful[turn]);
    }
    prospect.reach = size_of(useful);
    prospect.score = prospect.reach * (cell_bits() + 2) - 2 * prospect.bits -
                     survey_.confusion(prospect.reach, size_of(harmful));
    if (prospect.reach > 0) (pen.sense == Sense::kEnd ? fixed : read).push_back(prospect);
  }
}

/// The pen's step is for a stroke that goes up, and is -1, 0 or 1 times that.
void Easel::add_strokes(std::size_t number, Probe pen, const std::vector<Turns>& turn_sets,
                        std::vector<Prospect>& list) {
  const Tool& tool = tools_[number];
  const auto pen_for = [&](int way) {
    return pen.sense == Sense::kEnd ? pen : Probe{pen.sense, step_of(way) * -pen.step.i};
  };
  std::array<CellSet, kNoWay + 1> reached, starts;
  for (int way = 0; way <= kNoWay; ++way) {
    reached[way] = starts[way] = survey_.no_cells();
    const Ink& ink = ink_of(pen_for(way));
    int last_first = -1;
    for (const Trial& trial : tool.fruitful[way]) {
      if (trial.need != kAnyPen && trial.need != ink.colours[trial.cell]) continue;
      insert(starts[way], trial.cell);
      if (std::exchange(last_first, trial.first) == trial.first) continue;
      for (int n = trial.first; n < trial.last; ++n) insert(reached[way], pool_[n]);
      work_ += (trial.last - trial.first) / 2;
    }
    work_ += 60 + tool.fruitful[way].size();
  }
  for (const Turns turns : turn_sets) {
    for (int way = 0; way <= kNoWay; ++way) {
      if (!is_first_image(step_of(way), turns)) continue;
      CellSet all = survey_.no_cells(), useful = all;
      for (int turn = 0; turn < kTurns; ++turn) {
        if (!includes(turns, turn)) continue;
        const int image = way_of(turned(step_of(way), turn, 1, 1));
        unite(all, reached[image]);
        unite(useful, starts[image]);
      }
      Prospect prospect{tool.stroke, tool.bits + pen_bits(pen_for(way), turns), size_of(all), 0,
                        number};
      if (prospect.reach == 0) continue;
      prospect.stroke = {tool.stroke.brush,     turns,           step_of(way), pen_for(way),
                         tool.stroke.reactions, tool.stroke.goal};
      prospect.bits += turns == Turns::kAll || way == kNoWay ? 0 : 2;
      const int count = size_of(useful);
      prospect.score = prospect.reach * cell_bits() - 2 * prospect.bits - count -
                       survey_.confusion(count, static_cast<int>(sources_.size()) - count);
      list.push_back(prospect);
    }
  }
}

std::vector<Prospect> Easel::prospects(int count, const std::vector<Turns>& turn_sets) {
  std::vector<Prospect> all;
  const auto take = [&](std::vector<Prospect>& list, int most) {
    keep_best(list, most);
    all.insert(all.end(), list.begin(), list.end());
  };
  for (const Turns turns : turn_sets) {
    std::vector<Prospect> fixed, read;
    add_dots(turns, fixed, read);
    take(fixed, count);
    take(read, count);
  }
  std::vector<Probe> pens = fixed_pens();
  for (const Sense sense :
       {Sense::kColour, Sense::kAround, Sense::kNearestOther, Sense::kFigureMain, Sense::kFigureOdd,
        Sense::kLayerMain, Sense::kLayerOdd, Sense::kLayerOther}) {
    pens.push_back({sense});
  }
  pens.insert(pens.end(), {{Sense::kSeen, {-1, 0}},
                           {Sense::kSeen, {1, 0}},
                           {Sense::kSeenLast, {1, 0}},
                           {Sense::kFigureSees, {-1, 0}}});
  pool_.clear();
  // Strokes for every way have more starts, which lowers their score, so they are ranked apart.
  std::array<std::vector<Prospect>, 2> strokes;
  int furthest = 0;
  for (std::size_t tool = 0; tool < tools_.size(); ++tool) {
    const int reach = try_out(tools_[tool]);
    furthest = std::max(furthest, reach);
    if (reach * (1 + count) <= furthest) continue;
    std::vector<Prospect> list;
    for (const Probe pen : pens) add_strokes(tool, pen, turn_sets, list);
    keep_best(list, static_cast<int>(list.size()));
    std::array<int, 2> taken{};
    for (const Prospect& prospect : list) {
      const int kind = prospect.stroke.turns == Turns::kAll ? 0 : 1;
      if (taken[kind]++ < count) strokes[kind].push_back(prospect);
    }
    if (!meter_.spend(std::exchange(work_, 0) / kWorkInEvaluation)) return {};
  }
  take(strokes[0], count + 1);
  take(strokes[1], count);
  std::ranges::stable_sort(all, std::greater(), &Prospect::reach);
  return all;
}

std::vector<int> Easel::painting(const Stroke& stroke, const Conjunction& conjunction) {
  std::vector<int> colours(wanted_.size(), kNoColour);
  for (int turn = 0; turn < kTurns; ++turn) {
    if (!includes(stroke.turns, turn)) continue;
    const Ink& ink =
        ink_of(stroke.pen.sense == Sense::kEnd ? stroke.pen : turned(stroke.pen, turn));
    const CellSet starts = survey_.meeting(conjunction, turn);
    for (std::size_t word = 0; word < starts.size(); ++word) {
      for (auto bits = starts[word] & ink.flows[word]; bits != 0; bits &= bits - 1) {
        const int cell = static_cast<int>(word * 64) + std::countr_zero(bits);
        const auto& [demo, place, index] = survey_.cells()[cell];
        const auto& dabs = tracers_[demo].trace(stroke, place, turned(stroke.step, turn, 1, 1));
        for (const Dab& dab : dabs) {
          colours[survey_.cell_at(demo, dab.place)] =
              dab.dye == kNoColour ? ink.colours[cell] : dab.dye;
        }
        work_ += 6 + 2 * dabs.size();
      }
    }
    work_ += 100;
  }
  return colours;
}

}  // namespace arcbatt::search::growth
