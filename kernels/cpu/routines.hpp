#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/items.hpp"
#include "kernels/tape/format.hpp"

namespace arcbatt::kernels {

/// One instruction set's entry points. They take bare pointers, because containers would bring
/// inline functions into the AVX files (see inline.hpp).
struct CpuRoutines {
  /// Returns how many masks it wrote, at most `most_masks(item)`.
  template <class Item>
  using List = std::size_t (*)(const Item& item, Mask* out);
  template <class Item, class Result>
  using Batch = void (*)(const Item* items, std::size_t count, Result* out);

  bool (*pack)(const std::int8_t* cells, int height, int width, Board& out);
  void (*unpack)(const Board& board, std::int8_t* cells);
  List<ObjectsItem> objects;
  List<const Board*> fgpartition;
  Batch<const Board*, Palette> palette;
  Batch<OccurrencesItem, Mask> occurrences;
  Batch<GravitateItem, Point> gravitate;
  Batch<OrientItem, Board> orient;
  Batch<ShiftItem, Board> shift;
  Batch<CompareItem, Comparison> compare;
};

/// Runs `count` jobs. `outputs` may be null. These have files of their own, as they are slow to
/// compile.
using TapeRoutine = void(const tape::Context& context, const tape::Job* jobs, std::size_t count,
                         tape::Arena& arena, tape::Result* results, Board* outputs);
TapeRoutine run_tapes_portable;
TapeRoutine run_tapes_avx2;
TapeRoutine run_tapes_avx512;

namespace search {
struct Launch;
struct Scratch;
}  // namespace search
using SearchRoutine = void(const search::Launch& launch, search::Scratch& scratch);
SearchRoutine run_search_portable;
SearchRoutine run_search_avx2;
SearchRoutine run_search_avx512;

extern const CpuRoutines kPortableRoutines;
extern const CpuRoutines kAvx2Routines;
extern const CpuRoutines kAvx512Routines;

}  // namespace arcbatt::kernels
