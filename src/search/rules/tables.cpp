// Explains each changed cell by a table from what it senses to its new colour.

#include <bit>
#include <map>

#include "ops/layers.hpp"
#include "search/growth/conditions.hpp"
#include "search/rules/rules.hpp"

namespace arcbatt::search {
namespace {

using namespace ops;
using growth::Sheet;

constexpr double kBaseBits = 14;
constexpr double kMostBits = 100;
constexpr int kMostValues = 32;
constexpr int kMostRows = 40;
constexpr std::uint64_t kWorkInEvaluation = 320;

/// What the cells with one key become.
struct Outcome {
  int colour = kClear;
  bool is_one_colour = true;
  bool is_kept = true;

  /// Returns whether a row, or the lack of one, still explains them all.
  bool add(int before, int after) {
    is_one_colour = is_one_colour && (colour == kClear || colour == after);
    is_kept = is_kept && before == after;
    colour = after;
    return is_one_colour || is_kept;
  }
};

/// Tries keys on the cells of some layers.
class Tabulator {
 public:
  /// The table applies where `mask` is not clear, which `masks` gives for each input.
  Tabulator(const Deduction& deduction, const std::vector<Grid>& layers, Term layer,
            const std::vector<Grid>& masks, Term mask)
      : deduction_(deduction), layer_(std::move(layer)), mask_(std::move(mask)) {
    const Problem& problem = deduction.problem;
    senses_.reserve(layers.size());
    std::array<std::vector<Cell>, 2> kinds;
    for (int grid = 0; grid < std::ssize(layers); ++grid) {
      senses_.emplace_back(layers[grid]);
      const auto& cells = problem.inputs[grid].cells;
      for (int n = 0; n < std::ssize(cells); ++n) {
        if (masks[grid].cells[n] == kClear) continue;
        if (grid >= std::ssize(problem.outputs)) {
          tests_.push_back({grid, n});
        } else {
          const Colour after = problem.outputs[grid].cells[n];
          kinds[after == cells[n] ? 1 : 0].push_back({grid, n, cells[n], after});
        }
      }
      area_ += cells.size();
    }
    // Changed and kept cells alternate, so that a wrong key soon contradicts itself.
    for (std::size_t n = 0; n < std::max(kinds[0].size(), kinds[1].size()); ++n) {
      for (const auto& kind : kinds) {
        if (n < kind.size()) cells_.push_back(kind[n]);
      }
    }
    deduction.meter.spend(area_ / 30);
  }

  /// Proposes the table for these probes, if there is one.
  void tabulate(const std::vector<Probe>& probes, double bits) {
    struct Row {
      Outcome outcome;
      std::uint64_t demos = 0;
    };
    std::map<std::vector<int>, Row> rows;
    std::vector<const Senses::Plane*> planes;
    for (Senses& senses : senses_) {
      for (const Probe probe : probes) planes.push_back(&senses.read(probe));
    }
    std::vector<int> key(probes.size());
    const auto row_of = [&](const Cell& cell) -> Row& {
      for (std::size_t n = 0; n < key.size(); ++n)
        key[n] = as_byte((*planes[cell.grid * key.size() + n])[cell.index]);
      return rows[key];
    };
    deduction_.meter.spend(1 + area_ / 40);
    for (const Cell& cell : cells_) {
      Row& row = row_of(cell);
      row.demos |= std::uint64_t{1} << cell.grid % 64;
      if (!row.outcome.add(cell.before, cell.after)) return;
    }
    // A row that one demo alone shows could not be foretold with that demo left out. The share of
    // those that change a cell is also the risk in each key that only the test has.
    std::vector<Term> table;
    double lone = 1, lone_changes = 0.3;
    const bool is_plain = probes.size() == 1;
    for (const auto& [values, row] : rows) {
      const bool is_lone = std::has_single_bit(row.demos);
      lone += is_lone ? 1 : 0;
      if (row.outcome.is_kept) {
        bits += is_lone ? 0.5 : 0.1;
        continue;
      }
      lone_changes += is_lone ? 1 : 0;
      bits += (is_lone ? 5 : 2) * (is_plain ? 0.6 : 1);
      std::vector<int> items = values;
      items.push_back(row.outcome.colour);
      table.emplace_back(items);
    }
    const std::size_t known = rows.size();
    for (const Cell& cell : tests_) row_of(cell);
    bits += 10 * static_cast<double>(rows.size() - known) * lone_changes / lone;
    propose(probes, std::move(table), bits);
  }

  /// Tries each probe, and each pair, with and without the cell's own colour.
  void search() {
    std::vector<Column> columns;
    for (const Probe probe : growth::usual_probes()) {
      if (info_of(probe.sense).gives == SenseInfo::kHues) continue;
      if (!deduction_.meter.spend(1 + area_ / 150)) return;
      Column column = column_of(probe);
      if (!column.values.empty() &&
          std::ranges::find(columns, column.values, &Column::values) == columns.end()) {
        columns.push_back(std::move(column));
      }
    }
    std::vector<const Column*> partial;
    for (const Column& column : columns) {
      if (!try_key(column, column)) partial.push_back(&column);
    }
    std::ranges::stable_sort(partial, {}, &Column::bits);
    for (std::size_t n = 0; n < partial.size() && !deduction_.meter.is_spent(); ++n) {
      for (std::size_t k = 0; k < n; ++k) try_key(*partial[k], *partial[n]);
    }
  }

 private:
  struct Cell {
    int grid = 0;
    int index = 0;
    Colour before = 0;
    Colour after = 0;
  };
  /// A probe's readings of `cells_`, numbered as they first occur.
  struct Column {
    Probe probe;
    double bits = 0;
    std::vector<std::uint8_t> values{};
  };

  /// It has no values if there is only one, or there are too many.
  Column column_of(Probe probe) {
    Column column{probe, 1 + growth::bits_of(probe, Turns::kUpright)};
    std::vector<const int*> planes;
    planes.reserve(deduction_.problem.demos());
    for (std::size_t n = 0; n < deduction_.problem.demos(); ++n)
      planes.push_back(senses_[n].read(probe).data());
    std::array<std::uint8_t, 256> numbers{};
    std::uint8_t count = 0;
    for (const Cell& cell : cells_) {
      std::uint8_t& number = numbers[as_byte(planes[cell.grid][cell.index]) + 128];
      if (number == 0 && (number = ++count) > kMostValues) return {probe};
      column.values.push_back(number - 1);
    }
    return count > 1 ? column : Column{probe};
  }

  /// The rows that the key needs, or more than `kMostRows` if it contradicts itself.
  int rows_for(const Column& a, const Column& b, bool has_own) {
    int rows = 0;
    ++visit_;
    for (std::size_t n = 0; n < cells_.size() && rows <= kMostRows; ++n, ++work_) {
      const Cell& cell = cells_[n];
      auto& [visit, outcome] =
          slots_[((has_own ? cell.before : 0) * kMostValues + a.values[n]) * kMostValues +
                 b.values[n]];
      if (visit != visit_) std::tie(visit, outcome) = std::pair(visit_, Outcome{});
      rows += outcome.is_kept && cell.before != cell.after ? 1 : 0;
      if (!outcome.add(cell.before, cell.after)) return kMostRows + 1;
    }
    return rows;
  }

  /// Returns whether the key has a table.
  bool try_key(const Column& a, const Column& b) {
    int rows = rows_for(a, b, true);
    deduction_.meter.spend(work_ / kWorkInEvaluation);
    work_ %= kWorkInEvaluation;
    if (rows > kMostRows) return false;
    std::vector<Probe> probes = {a.probe};
    if (&a != &b) probes.push_back(b.probe);
    const int without_own = rows_for(a, b, false);
    if (without_own > kMostRows) probes.emplace_back();
    rows = std::min(rows, without_own);
    const double bits = kBaseBits + 4 + a.bits + (&a == &b ? 0 : b.bits + 3);
    if (bits + 1.2 * rows < most_bits()) tabulate(probes, bits);
    return true;
  }

  [[nodiscard]] double most_bits() const {
    return std::min(most_bits_, deduction_.notebook.bits_to_beat());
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
    if (mask_.text() != "I") drawing = term("within(_0, _1)", {drawing, mask_});
    deduction_.propose(term("overlay(I, _0)", {drawing}), bits);
  }

  const Deduction& deduction_;
  Term layer_;
  Term mask_;
  std::vector<Senses> senses_;
  std::vector<Cell> cells_;
  std::vector<Cell> tests_;
  std::uint64_t area_ = 0;
  std::vector<std::pair<int, Outcome>> slots_{std::size_t{10} * kMostValues * kMostValues};
  int visit_ = 0;
  std::uint64_t work_ = 0;
  double most_bits_ = kMostBits;
};

/// Whether each colour always becomes the same one.
bool is_colour_map(const Problem& problem) {
  std::array<Outcome, kColours> outcomes;
  for (std::size_t demo = 0; demo < problem.demos(); ++demo) {
    const auto& cells = problem.inputs[demo].cells;
    for (std::size_t n = 0; n < cells.size(); ++n) {
      if (!outcomes[cells[n]].add(cells[n], problem.outputs[demo].cells[n])) return false;
    }
  }
  return true;
}

}  // namespace

void deduce_tables(const Deduction& deduction) {
  const Problem& problem = deduction.problem;
  const std::vector<Sheet> sheets = growth::sheets_of(problem);
  if (sheets.empty()) return;
  if (is_colour_map(problem))
    Tabulator(deduction, problem.inputs, {}, problem.inputs, {}).tabulate({{}}, kBaseBits);
  const Sheet& sheet = sheets[0];
  if (deduction.meter.left() < 2 * growth::Survey::evaluations(sheet) ||
      deduction.notebook.bits_to_beat() < 30)
    return;
  const bool keeps_figures = sheet.figure_changes == 0,
             keeps_ground = sheet.figure_changes == sheet.changes;
  std::vector<Grid> layers, masks;
  for (std::size_t n = 0; n < problem.inputs.size(); ++n) {
    layers.push_back(without(problem.inputs[n], sheet.grounds[n]));
    masks.push_back(keeps_figures  ? only(problem.inputs[n], sheet.grounds[n])
                    : keeps_ground ? layers[n]
                                   : problem.inputs[n]);
  }
  const Term mask = keeps_figures  ? term("outside(I, _0)", {sheet.layer})
                    : keeps_ground ? sheet.layer
                                   : Term();
  Tabulator tabulator(deduction, layers, sheet.layer, masks, mask);
  for (const int neighbours : {4, 8}) {
    std::vector<Probe> probes(1);
    for (int n = 0; n < neighbours; ++n) probes.push_back({Sense::kColour, kSteps[n]});
    tabulator.tabulate(probes, kBaseBits + 8);
  }
  tabulator.search();
}

}  // namespace arcbatt::search
