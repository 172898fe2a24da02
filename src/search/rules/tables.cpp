// Explains each changed cell by a table from what it senses to its new colour.

#include "base/seen.hpp"
#include "learn/description_length.hpp"
#include "ops/layers.hpp"
#include "search/rules/rules.hpp"
#include "search/strokes/cell_table.hpp"

namespace arcbatt::search {
namespace {

using namespace ops;
using strokes::FigureGround;

constexpr double kBaseBits = 14;
constexpr double kMostBits = 100;
constexpr int kMostValues = 32;
constexpr std::size_t kMostRows = 100;
/// Besides a colour, a row may say that its cells stay as they are. It is then left out.
constexpr int kKept = kColours;

/// Tries keys on the cells of some layers.
class Tabulator {
 public:
  /// The table applies where `mask` is not clear, which `masks` gives for each input.
  Tabulator(const RuleContext& context, const std::vector<Grid>& layers, Term layer,
            const std::vector<Grid>& masks, Term mask)
      : context_(context), layer_(std::move(layer)), mask_(std::move(mask)) {
    const Problem& problem = context.problem;
    senses_.reserve(layers.size());
    std::array<std::vector<Cell>, 2> kinds;
    for (int grid = 0; grid < std::ssize(layers); ++grid) {
      senses_.emplace_back(layers[grid]);
      const auto& cells = problem.inputs[grid].cells;
      for (int n = 0; n < std::ssize(cells); ++n) {
        if (masks[grid].cells[n] == kClear) continue;
        if (grid >= std::ssize(problem.outputs)) {
          tests_.push_back({grid, n});
          continue;
        }
        const Colour after = problem.outputs[grid].cells[n];
        const bool is_kept = after == cells[n];
        kinds[is_kept ? 1 : 0].push_back(
            {grid, n, learn::just(after) | (is_kept ? learn::just(kKept) : 0)});
      }
      area_ += grid < std::ssize(problem.outputs) ? cells.size() : 0;
    }
    // Changed and kept cells alternate, from all over the demos, so that a wrong key soon
    // contradicts itself.
    constexpr std::size_t kPrime = 100'003;
    for (std::size_t n = 0; n < std::max(kinds[0].size(), kinds[1].size()); ++n) {
      for (const auto& kind : kinds) {
        if (n < kind.size()) cells_.push_back(kind[n * kPrime % kind.size()]);
      }
    }
    context.budget.spend(2 + area_ / 60);
  }

  /// Proposes the table for these probes, if there is one. Each reading takes `shift` bits of a
  /// key.
  void tabulate(const std::vector<Probe>& probes, double bits, int shift = 8) {
    std::vector<const int*> planes(senses_.size() * probes.size());
    const auto reading = [&](const Cell& cell, std::size_t n) {
      const int*& plane = planes[cell.grid * probes.size() + n];
      if (plane == nullptr) plane = senses_[cell.grid].read(probes[n]).data();
      return as_byte(plane[cell.index]);
    };
    const auto key_of = [&](const Cell& cell) {
      std::uint64_t key = 0;
      for (std::size_t n = 0; n < probes.size(); ++n)
        key = key << shift | (reading(cell, n) & ((1U << shift) - 1));
      work_ += 5 + 2 * probes.size();
      return key;
    };
    table_.clear();
    std::vector<const Cell*> firsts;
    work_ += 1000 + area_ * probes.size();
    for (const Cell& cell : cells_) {
      if (!table_.see(key_of(cell), cell.grid, cell.allowed)) return;
      if (firsts.size() < table_.rows().size()) firsts.push_back(&cell);
    }
    // The share of the lone rows that change a cell is the risk in each key that only the test has.
    std::vector<std::vector<int>> rows;
    double lone = 1, lone_changes = 0.3;
    for (std::size_t n = 0; n < firsts.size(); ++n) {
      const learn::Row& row = table_.rows()[n];
      lone += row.is_lone() ? 1 : 0;
      bits += learn::row_bits(row, row.allows(kKept) ? 0.05 : probes.size() == 1 ? 1.4 : 2.4);
      if (row.allows(kKept)) continue;
      lone_changes += row.is_lone() ? 1 : 0;
      std::vector<int>& items = rows.emplace_back();
      for (std::size_t k = 0; k < probes.size(); ++k) items.push_back(reading(*firsts[n], k));
      items.push_back(row.value());
    }
    if (bits >= most_bits()) return;
    for (const Cell& cell : tests_) table_.see(key_of(cell), 0, 0);
    bits += learn::unseen_bits(static_cast<double>(table_.rows().size() - firsts.size()) *
                               lone_changes / lone);
    std::ranges::sort(rows);
    propose(probes, {rows.begin(), rows.end()}, bits);
  }

  /// Tries each probe, and each pair, with and without the cell's own colour. The shortest come
  /// first.
  void search() {
    own_ = column_of({});
    const auto& orbits = strokes::usual_probes();
    auto orbit = orbits.begin();
    std::vector<Column> columns;
    Seen seen;
    for (int level = 2; level <= kDeepest && kBaseBits + 4 + level < most_bits(); ++level) {
      for (; orbit != orbits.end() && strokes::bits_of(orbit->front(), Turns::kAll) < level;
           ++orbit) {
        for (const Probe probe : *orbit) {
          if (info_of(probe.sense).gives == SenseInfo::kHues) continue;
          if (!pay()) return;
          Column column = column_of(probe);
          if (column.count < 2 || column.count > kMostValues ||
              !seen.improves(hash_of(column.values, 0)))
            continue;
          if (!try_key(column, column)) columns.push_back(std::move(column));
        }
      }
      // A pair waits until its bits are due, which is later than each of its parts.
      for (std::size_t n = 0; n < columns.size() && pay(); ++n) {
        for (std::size_t k = 0; k < n; ++k) {
          const double bits = columns[k].bits + columns[n].bits;
          if (static_cast<int>(std::max(bits - 2, columns[n].bits)) == level)
            try_key(columns[k], columns[n]);
        }
      }
    }
  }

  bool pay() {
    context_.budget.spend(work_ / 1000);
    work_ %= 1000;
    return !context_.budget.is_spent();
  }

 private:
  static constexpr int kDeepest = 18;

  struct Cell {
    int grid = 0;
    int index = 0;
    learn::Values allowed = 0;
  };
  /// A probe's readings of `cells_`, numbered as they first occur.
  struct Column {
    Probe probe;
    double bits = 0;
    std::vector<std::uint8_t> values{};
    int count = 0;
  };

  Column column_of(Probe probe) {
    Column column{probe, 1 + strokes::bits_of(probe, Turns::kUpright),
                  std::vector<std::uint8_t>(cells_.size())};
    std::vector<const int*> planes;
    planes.reserve(context_.problem.demos());
    for (std::size_t n = 0; n < context_.problem.demos(); ++n)
      planes.push_back(senses_[n].read(probe).data());
    std::array<std::uint8_t, 256> numbers{};
    std::uint8_t* next = column.values.data();
    int count = 0;
    for (const Cell& cell : cells_) {
      std::uint8_t& number = numbers[as_byte(planes[cell.grid][cell.index]) + 128];
      if (number == 0 && (number = static_cast<std::uint8_t>(++count)) > kMostValues) break;
      *next++ = number;
    }
    column.count = count;
    work_ += 1000 + area_ * (probe.step == Offset{} ? 6 : 2) + 2 * cells_.size();
    return column;
  }

  /// Whether the key has a table that is not too long.
  bool explains(const Column& a, const Column& b, bool has_own) {
    table_.clear();
    const std::uint64_t own = has_own ? 1 << 16 : 0;
    std::size_t n = 0;
    while (
        n < cells_.size() && table_.rows().size() <= kMostRows &&
        table_.see(own_.values[n] * own + (a.values[n] << 8 | b.values[n]), 0, cells_[n].allowed)) {
      ++n;
    }
    work_ += 20 + 5 * n;
    return n == cells_.size();
  }

  /// Returns whether the key has a table.
  bool try_key(const Column& a, const Column& b) {
    const double bits = kBaseBits + 4 + a.bits + (&a == &b ? 0 : b.bits + 3);
    if (!explains(a, b, true)) return false;
    std::vector<Probe> probes = {a.probe};
    if (&a != &b) probes.push_back(b.probe);
    if (!explains(a, b, false)) probes.emplace_back();
    if (bits + 2 < most_bits()) tabulate(probes, bits);
    return true;
  }

  [[nodiscard]] double most_bits() const {
    return std::min(most_bits_, context_.sink.bits_to_beat());
  }

  void propose(const std::vector<Probe>& probes, std::vector<Term> table, double bits) {
    if (bits >= most_bits()) return;
    most_bits_ = std::min(most_bits_, bits + 3);
    std::vector<Term> rows;
    rows.reserve(probes.size());
    for (const auto& [sense, step] : probes)
      rows.push_back(Term::tuple({Term::name(info_of(sense).name), step.i, step.j}));
    Term drawing = Term::call(
        "look_up", {layer_, Term::tuple(std::move(rows)), Term::tuple(std::move(table))});
    if (mask_ != Term()) drawing = term("within(_0, _1)", {drawing, mask_});
    context_.propose(term("overlay(I, _0)", {drawing}), bits);
  }

  const RuleContext& context_;
  Term layer_;
  Term mask_;
  std::vector<Senses> senses_;
  std::vector<Cell> cells_;
  std::vector<Cell> tests_;
  std::uint64_t area_ = 0;  ///< Of the demos.
  Column own_;
  learn::Table table_;
  std::uint64_t work_ = 0;
  double most_bits_ = kMostBits;
};

}  // namespace

void deduce_tables(const RuleContext& context) {
  const Problem& problem = context.problem;
  const std::vector<FigureGround> scenes = strokes::figure_grounds_of(problem);
  if (scenes.empty()) return;
  Tabulator(context, problem.inputs, {}, problem.inputs, {}).tabulate({{}}, kBaseBits);
  const FigureGround& scene = scenes[0];
  if (context.sink.bits_to_beat() < 30) return;
  const bool keeps_figures = scene.figure_changes == 0,
             keeps_ground = scene.figure_changes == scene.changes;
  std::vector<Grid> layers, masks;
  for (std::size_t n = 0; n < problem.inputs.size(); ++n) {
    layers.push_back(without(problem.inputs[n], scene.grounds[n]));
    masks.push_back(keeps_figures  ? only(problem.inputs[n], scene.grounds[n])
                    : keeps_ground ? layers[n]
                                   : problem.inputs[n]);
  }
  const Term mask = keeps_figures  ? term("outside(I, _0)", {scene.layer})
                    : keeps_ground ? scene.layer
                                   : Term();
  Tabulator tabulator(context, layers, scene.layer, masks, mask);
  for (const int neighbours : {4, 8}) {
    constexpr int kColourBits = 5;
    std::vector<Probe> probes(1);
    for (int n = 0; n < neighbours; ++n) probes.push_back({Sense::kColour, kSteps[n]});
    tabulator.tabulate(probes, kBaseBits + 8, kColourBits);
  }
  tabulator.search();
  tabulator.pay();
}

}  // namespace arcbatt::search
