#pragma once

// The kernel of the enumeration: apply, hash, remove duplicates and compare.

#include "kernels/ops/operations.hpp"
#include "kernels/search/store.hpp"

namespace arcbatt::kernels::search {

/// Writes the step's result on one grid to `out`. Its header has no height if there is none.
template <class L>
ARCBATT_APART Header apply(const board::Step& step, const Word* words, Word first, Word second,
                           board::Workspace& workspace, Word* out, bool& has_clear) {
  Layer<L> registers[board::kFirstResult + board::kMostCalls];
  load_layer<L>(registers[0], words, first);
  if (step.reads_second) load_layer<L>(registers[1], words, second);
  workspace.work = step.work * (registers[0].is_mixed() ? 2 : 1);
  const Layer<L>* result = registers;
  for (int n = 0; n < step.count; ++n) {
    Layer<L>& next = registers[board::kFirstResult + n];
    if (!board::run_call<L>(step.calls[n], registers, next, workspace)) return {};
    result = &next;
  }
  has_clear = has_clear || L::any(result->clear());
  return store_layer<L>(out, *result);
}

/// Whether a layer has the output's colours, where one colour `fill` may stand for clear.
template <class L>
ARCBATT_APART bool agrees(const Word* words, const Word* expected, int& fill) {
  L::sync();
  Layer<L> layer;
  Layer<L> output;
  load_layer<L>(layer, words, 0);
  load_layer<L>(output, expected, 0);
  if (!layer.has_shape_of(output) || !L::equal(board::equal_cells<L>(layer, output), layer.shown)) {
    return false;
  }
  const Rows<L> clear = layer.clear();
  if (!L::any(clear)) return true;
  if (fill == board::kClear) fill = board::color_of<L>(output, first_cell<L>(clear));
  return !L::any(clear & ~board::cells_of<L>(output, fill));
}

template <class L>
ARCBATT_APART int count_wrong(const Word* words, const Word* expected) {
  L::sync();
  Layer<L> layer;
  Layer<L> output;
  load_layer<L>(layer, words, 0);
  load_layer<L>(output, expected, 0);
  return L::count(output.shown ^ board::equal_cells<L>(layer, output));
}

/// Sets `found`'s `wrong`, `fill` and `kIsRight`. The value must have the outputs' shapes.
template <class L>
ARCBATT_INLINE void compare_with_outputs(const Enumerate& launch, const Word* words, Found& found) {
  const Word* output = launch.store.words + launch.outputs;
  int fill = board::kClear;
  for (int demo = 0; demo < launch.demos; ++demo) {
    if ((found.flags & Found::kHasClear) == 0) {
      found.wrong += count_wrong<L>(words, output);
    } else if (!agrees<L>(words, output, fill)) {
      return;
    }
    words += Header::from(*words).words();
    output += Header::from(*output).words();
  }
  if (found.wrong == 0) found.flags |= Found::kIsRight;
  found.fill = static_cast<std::int8_t>(fill);
}

/// Computes one item into `scratch.staged`, and returns its size in words, or 0 if it is to be
/// dropped. `Low` is the lanes that are tried first on grids of up to 16 rows.
template <class L, class Low>
ARCBATT_INLINE int stage(const Enumerate& launch, Word first, Move move, Scratch& scratch,
                         Found& found, Word& work) {
  const board::Step& step = launch.steps[move.step];
  const Word* const words = launch.store.words;
  const Word* output = words + launch.outputs;
  Word second = step.reads_second ? move.second : first;
  int count = 0;
  int fill = board::kClear;
  bool has_clear = false;
  for (int grid = 0; grid < launch.grids; ++grid) {
    const Header own = Header::from(words[first]);
    const Header other = Header::from(words[second]);
    const bool is_low = board::most(own.height, other.height) <= kSide / 2;
    board::Workspace workspace{&scratch.operations, grid, 0};
    Word* const out = scratch.staged + count;
    Header made{};
    if (Low::kRowCount < kSide && is_low) {
      made = apply<Low>(step, words, first, second, workspace, out, has_clear);
    }
    if (made.height == 0) made = apply<L>(step, words, first, second, workspace, out, has_clear);
    work += (workspace.work + 2 + made.words() / 8) * (is_low ? 2 : 3);
    if (made.height == 0) return 0;
    found.shapes = (found.shapes ^ made.shape()) * 0x9e3779b1 + 1;
    found.colors |= made.colors;
    if (made.is_mixed()) found.flags |= Found::kIsMixed;
    if (grid < launch.demos) {
      if (made.shape() != Header::from(*output).shape()) found.flags &= ~Found::kIsFramed;
      if (!launch.stores && !agrees<L>(out, output, fill)) return 0;
      if (grid + 1 == launch.demos && found.colors == 0) return 0;
      output += Header::from(*output).words();
    }
    first += own.words();
    second += other.words();
    count += made.words();
  }
  if (has_clear) found.flags |= Found::kHasClear;
  return count;
}

template <class L, class Low>
ARCBATT_INLINE void enumerate(const Enumerate& launch, Word unit, Counters* counters,
                              Scratch& scratch) {
  const Expansion expansion = launch.expansions[unit];
  // The same place may hold another value than it did in the last launch.
  for (board::Objects& objects : scratch.operations.objects) L::store_word(&objects.key, 0);
  Word work = 0;
  for (Word n = 0; n < expansion.moves; ++n) {
    Found found{kNowhere, 0, 0, Found::kIsFramed, board::kClear, 0};
    const Move move = launch.moves[expansion.first_move + n];
    const int count = stage<L, Low>(launch, expansion.value, move, scratch, found, work);
    if (count == 0) continue;
    const Word item = expansion.first_item + n;
    Word record = 0;
    if (launch.stores) {
      const Stored stored = offer<L>(launch.store, counters, scratch.staged, count, item);
      if ((record = stored.record) == kNowhere) continue;
      found.place = stored.place;
    } else {
      record = L::fetch_add(&counters->records, 1);
      L::store_word(&launch.store.winners[record], item);
    }
    if ((found.flags & Found::kIsFramed) != 0)
      compare_with_outputs<L>(launch, scratch.staged, found);
    L::store_word(&launch.found[record], found);
  }
  L::fetch_add(&counters->work, work);
}

}  // namespace arcbatt::kernels::search
