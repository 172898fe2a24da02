#pragma once

// Finding the conditions that tell some cells of the demos from others.

#include <array>
#include <cstdint>
#include <vector>

#include "ops/brushes.hpp"
#include "search/growth/sheet.hpp"
#include "search/meter.hpp"

namespace arcbatt::search::growth {

/// A bit for each cell of a `Survey`.
using CellSet = std::vector<std::uint64_t>;
inline void insert(CellSet& set, int cell) { set[cell >> 6] |= std::uint64_t{1} << (cell & 63); }
inline bool has(const CellSet& set, int cell) { return (set[cell >> 6] >> (cell & 63) & 1) != 0; }
int size_of(const CellSet& set);

/// The cells from which a stroke would do good, and harm, under each turn that it has.
struct Goal {
  ops::Turns turns = ops::Turns::kUpright;
  std::array<CellSet, ops::kTurns> useful;
  std::array<CellSet, ops::kTurns> harmful;
  /// The steps that the stroke already has, which break its symmetry.
  std::vector<ops::Offset> steps;
  /// The bits saved for each useful cell.
  double worth = 0;
};

struct Conjunction {
  std::vector<ops::Condition> conditions;
  double bits = 0;
};

/// Every sense of every cell of the demos, as a set of cells for each fact.
class Survey {
 public:
  struct Cell {
    int demo = 0;
    ops::Offset place;
    int index = 0;
  };

  /// What making one costs.
  static std::uint64_t evaluations(const Sheet& sheet);
  explicit Survey(const Sheet& sheet);

  /// The changed cells come first, so that the sets of them are short.
  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }
  [[nodiscard]] int cell_at(int demo, ops::Offset place) const {
    return numbers_[demo][senses_[demo].index(place)];
  }
  [[nodiscard]] CellSet no_cells() const { return CellSet(words_); }
  ops::Senses& senses(int demo) { return senses_[demo]; }

  /// For conditions that `separate` gave.
  [[nodiscard]] CellSet meeting(const Conjunction& conjunction, int turn) const;

  /// The bits that it takes to pick `useful` cells from among `harmful` others.
  [[nodiscard]] double confusion(int useful, int harmful) const {
    return n_log_n_[useful + harmful] - n_log_n_[useful] - n_log_n_[harmful];
  }
  /// The best few conjunctions that admit useful cells and no harmful one, by beam search.
  std::vector<Conjunction> separate(const Goal& goal, int width, Meter& meter) const;

 private:
  class Beam;
  /// One probe's sets, word by word: a word of each fact, and then the next word of each.
  struct Column {
    ops::Probe probe;
    std::vector<int> facts;
    std::vector<double> bits;
    std::vector<std::uint64_t> words;
    std::array<int, ops::kTurns> turned{};
  };

  void add_columns(ops::Sense sense);
  std::vector<std::uint64_t> transposed_facts(ops::Probe probe);

  std::vector<ops::Senses> senses_;
  std::vector<Cell> cells_;
  std::vector<std::vector<int>> numbers_;
  std::size_t words_ = 0;
  std::vector<Column> columns_;
  std::vector<float> n_log_n_;
};

/// Each sense, with each step that is worth trying.
const std::vector<ops::Probe>& usual_probes();
/// The bits for naming a probe.
double bits_of(ops::Probe probe, ops::Turns turns);

}  // namespace arcbatt::search::growth
