#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "base/budget.hpp"
#include "learn/bits.hpp"
#include "ops/brushes.hpp"
#include "search/strokes/figure_ground.hpp"

namespace arcbatt::search::strokes {

/// A bit for each cell of a `CellTable`.
using CellSet = learn::Bits;
using learn::has;
using learn::insert;

/// The bits for naming a probe.
double bits_of(ops::Probe probe, ops::Turns turns);
/// The probes that are worth trying, in sets that the turns take to each other. The shortest are
/// first.
const std::vector<std::vector<ops::Probe>>& usual_probes();

/// The features of the demos' cells: for each probe and each fact about it, the cells where it
/// holds.
class CellTable {
 public:
  /// A column's facts are padded to a multiple of what one vector holds.
  static constexpr std::size_t kFactsAtOnce = 4;

  struct Cell {
    int demo = 0;
    ops::Offset place;
    int index = 0;
  };
  /// One probe's sets, word by word: a word of each fact, and then the next word of each.
  struct Column {
    ops::Probe probe;
    double probe_bits = 0;  ///< Under every turn.
    std::vector<int> facts;
    /// For each fact, and then for its negation.
    std::vector<float> bits;
    std::vector<std::uint64_t> words;
    /// The positions of the columns of the turned probe.
    std::array<int, ops::kTurns> turned{};
  };
  /// A source of colour for strokes. It `flows` where its probe gives a colour, and `suits` where
  /// that is the output's.
  struct Pen {
    ops::Probe probe;
    CellSet flows;
    CellSet suits;
    std::array<int, ops::kTurns> turned{};
  };

  /// It has a pen for each colour that a cell changes to, and no columns yet.
  CellTable(const FigureGround& scene, Budget& budget);
  /// Adds the columns and pens of more probes, the shortest first, while the budget allows.
  void deepen(Budget& budget);

  /// The changed cells come first, and then the figures', so that the sets of them are short.
  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }
  [[nodiscard]] int cell_at(int demo, ops::Offset place) const {
    return numbers_[demo][senses_[demo].index(place)];
  }
  [[nodiscard]] const CellSet& all_cells() const { return all_; }
  [[nodiscard]] CellSet no_cells() const { return CellSet(all_.size()); }
  ops::Senses& senses(int demo) { return senses_[demo]; }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] const std::deque<Pen>& pens() const { return pens_; }

 private:
  void add_columns(std::vector<ops::Probe> probes);
  [[nodiscard]] std::vector<int> facts_to_try(const ops::SenseInfo& info,
                                              std::span<const ops::Readings> readings) const;
  void add_pen(ops::Probe probe, const ops::Readings& readings,
               const std::array<int, ops::kTurns>& turned);
  void find_cells_with(const ops::Evidence& evidence, int fact, std::uint64_t* set) const;

  std::vector<ops::Senses> senses_;
  std::vector<Cell> cells_;
  CellSet all_;
  /// For each demo's cells, their numbers, and their positions among readings.
  std::vector<std::vector<int>> numbers_;
  std::vector<std::vector<int>> positions_;
  std::size_t room_ = 0;

  ops::RoleColours roles_{0};
  /// Its own colours are the targets'.
  ops::RoleColours targets_{0};
  /// Those that a condition may name: what one demo alone has tells nothing about the others.
  int usual_colours_ = 0;
  std::vector<ops::Readings> readings_;
  std::size_t probes_added_ = 0;
  std::vector<Column> columns_;
  std::deque<Pen> pens_;
  std::uint64_t work_ = 0;
};

}  // namespace arcbatt::search::strokes
