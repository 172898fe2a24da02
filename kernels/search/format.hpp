#pragma once

// What the search's kernels read and write. Every pointer is to the memory of the device that runs
// the kernel, and has 32 spare words after what it holds.
//
// A *value* is a layer for each of a problem's grids, one after another: a header, a word for each
// row of the cells that are shown, and for a layer of several colours the same for four planes.
// A value is *framed* if on the demos it has the outputs' shapes. A *row* has a bit for each cell
// of some grids, or for any other examples.

#include <cstdint>

#include "kernels/board.hpp"
#include "kernels/inline.hpp"
#include "kernels/ops/step.hpp"

namespace arcbatt::kernels::search {

using Word = std::uint32_t;

constexpr Word kNowhere = ~Word{0};
constexpr int kMostGrids = 32;
constexpr int kMostLayerWords = 1 + (1 + kPlanes) * kSide;

/// The first word of a stored layer, unpacked.
struct Header {
  int height;
  int width;
  Word colors;  ///< Colour c is bit c.

  ARCBATT_INLINE static Header from(Word word) {
    return {static_cast<int>(word & 63), static_cast<int>(word >> 6 & 63), word >> 12};
  }
  ARCBATT_INLINE Word shape() const { return height | width << 6; }
  ARCBATT_INLINE Word word() const { return shape() | colors << 12; }
  ARCBATT_INLINE bool is_mixed() const { return (colors & (colors - 1)) != 0; }
  /// The layer's size in words, this header included.
  ARCBATT_INLINE int words() const { return 1 + (is_mixed() ? 1 + kPlanes : 1) * height; }
};

/// What a launch's units add to, atomically.
struct Counters {
  Word words;    ///< Of the store that are in use.
  Word records;  ///< That the launches have written.
  Word work;
};

/// An entry of a `Store`'s hash table.
struct alignas(16) Slot {
  std::uint64_t key;  ///< 0 while it is free.
  Word winner;        ///< The lowest item that has given the key, with its bits flipped.
};

/// A hash set of values or of rows. Each item of a launch offers one, and the first to come stores
/// it. The lowest item is then named as its maker, so the results do not depend on who came first.
struct Store {
  Word* words;
  Slot* slots;
  Word slot_count;  ///< A power of two. Zeroed slots are free.
  Word* winners;    ///< For each record: its slot, until `Resolve` makes that its item.
};

/// A step, with a value for its `J`.
struct Move {
  Word step;
  Word second;  ///< Where the value J is.
};

/// Some moves on one value. Each is an *item*: a try that has its own number in the launch.
struct Expansion {
  Word value;
  Word first_move;
  Word moves;
  Word first_item;
};

/// The record of a new value.
struct Found {
  Word place;   ///< Or `kNowhere` if it was not stored.
  Word shapes;  ///< A hash of its grids' shapes.
  std::uint16_t colors;
  std::uint8_t flags;
  std::int8_t fill;  ///< If it is right: the outputs' colour where it is clear, or -1.
  Word wrong;  ///< If it is framed and has no clear cell: how many of the demos' cells are wrong.

  static constexpr std::uint8_t kHasClear = 1;
  static constexpr std::uint8_t kIsMixed = 2;   ///< Within some one grid.
  static constexpr std::uint8_t kIsFramed = 4;  ///< On the demos it has the outputs' shapes.
  static constexpr std::uint8_t kIsRight = 8;
};

/// Applies steps to values, keeps the results that are new, and compares those with the outputs.
/// A unit is an expansion. A result that fails on a grid, or is clear on every demo, is dropped.
struct Enumerate {
  const board::Step* steps;
  const Move* moves;
  const Expansion* expansions;
  Store store;
  Found* found;
  Word outputs;  ///< A value with only the demos' grids.
  int demos;
  int grids;
  /// Without this nothing is stored. Only right results get a record, with their own item.
  bool stores;
};

/// Replaces each record's slot with the item that won it. A unit is 32 records.
struct Resolve {
  Store store;
  Word records;
};

/// What a cell of a value must pass to get a 1 in a row.
enum class Test : std::uint8_t {
  kShown,
  kEquals,
  kAtLeast,
  kPlane,  ///< That bit of the colour is set.
  kRight,  ///< It has the output's colour.
  kWrong,  ///< It has another, and is not clear.
};

struct Projection {
  Word value;
  Test test;
  std::int8_t number;
};

/// Makes rows from the cells of framed values that pass tests. A unit is a projection.
struct Project {
  const Word* values;
  const Projection* projections;
  Word outputs;
  int demos;
  int grids;
  int demo_words;  ///< Where the other grids start.
  int words;
  /// If it has no slots, unit k's row goes to k times `words`. Otherwise a row and its complement
  /// count as one, one that divides no demo's cells is dropped, and unit k is item 2k, plus 1 if
  /// the complement was stored.
  Store store;
  Word* places;  ///< For each record.
};

/// The rows of a block are the bits of a mask, in reading order.
constexpr Word kRowsInBlock = kSide * kSide;

/// Rows of bits, which are also stored by column so that one mask asks a block about an example.
struct Matrix {
  const Word* words;
  const Word* places;  ///< Where each row starts.
  Mask* columns;       ///< By block, and then by example.
  Word rows;
  int width;  ///< The words of a row that have columns.
};

/// Fills the columns. A unit is one word of a block's rows.
struct Index {
  Matrix matrix;
};

constexpr int kProbes = 24;
constexpr int kWitnesses = 15;

/// Asks for rows, and complements of rows, that hold none of some examples and many of others.
struct SiftQuery {
  Word sets;  ///< Where two padded sets start: the examples to exclude, and those to cover.
  Word end;   ///< It looks at the rows before this.
  Word most;  ///< How many to report from a block.
  std::uint16_t probes[kProbes];        ///< A sample of those to exclude.
  std::uint16_t witnesses[kWitnesses];  ///< A sample of those to cover.
};

/// A row, or its complement, that answers a `SiftQuery`.
struct Match {
  Word literal;  ///< Twice the row, plus 1 for its complement.
  std::uint16_t query;
  std::uint16_t count;  ///< Of the wanted examples.
};

/// Answers `SiftQuery`s. A unit is one block for one query.
struct Sift {
  Matrix matrix;
  const SiftQuery* queries;
  const Word* sets;
  Word blocks;
  Match* matches;
};

constexpr Word kPairsInBlock = 256;
constexpr int kBestInBlock = 4;
/// Scores are whole numbers, so that every device ranks alike. This many make a bit.
constexpr int kBit = 1 << 12;

/// A pair of rows that `Weigh` reports, with the examples that it gets right and wrong.
struct WeighedPair {
  enum Part : std::uint8_t { kWhole, kInside, kOutside };

  Word pair;
  std::uint16_t gain;
  std::uint16_t harm;
  Part part;  ///< Where it applies, with respect to the split.
};

/// Weighs pairs of rows, which say where something is right and where it is wrong. A unit is a
/// block, from which it reports the best few that do no harm, and the best few that do.
struct Weigh {
  const Word* words;
  const std::uint8_t* bits;  ///< What each pair costs.
  Word pairs;
  int width;
  /// Three rows, each padded to whole masks: where it gains to be right, where it harms to be
  /// wrong, and a split, to one side of which a pair may be confined for `split_bits`.
  const Word* sets;
  int worth;  ///< Of gaining one example.
  int split_bits;
  WeighedPair* weighed;
};

enum class Kernel : std::uint8_t { kEnumerate, kResolve, kProject, kIndex, kSift, kWeigh };

/// Units `first` to before `end` of a kernel. They may run in any order.
struct Launch {
  Kernel kernel;
  Word first;
  Word end;
  Counters* counters;
  union {
    Enumerate enumerate;
    Resolve resolve;
    Project project;
    Index index;
    Sift sift;
    Weigh weigh;
  };
};

ARCBATT_INLINE int padded(int words) { return (words + kSide - 1) / kSide * kSide; }

}  // namespace arcbatt::kernels::search
