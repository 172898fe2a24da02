// `StrokeFinder`'s tools, and what each would paint from each cell.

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

Stroke ray(Reaction usual) {
  Stroke stroke{Brush::kRay};
  std::fill_n(stroke.reactions.begin(), kColours, usual);
  return stroke;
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

}  // namespace arcbatt::search::strokes
