#pragma once

// Layers to and from memory, and the set that keeps each value or row once.

#include "kernels/ops/workspace.hpp"
#include "kernels/search/format.hpp"
#include "kernels/search/hash.hpp"

namespace arcbatt::kernels::search {

using board::Layer;

/// The working memory of one core or warp. A result is staged here until it proves new.
struct Scratch {
  board::OperationMemory operations;
  Word staged[kMostGrids * kMostLayerWords + 2 * kSide];
};

template <class L>
ARCBATT_INLINE void load_layer(Layer<L>& layer, const Word* words, Word place) {
  const Header header = Header::from(words[place]);
  const Rows<L> rows = L::where_less(L::row_index(), L::splat(header.height));
  layer.colors = header.colors;
  layer.height = header.height;
  layer.width = header.width;
  layer.id = place + 1;
  words += place + 1;
  layer.shown = L::load_words(words) & rows;
  if (!header.is_mixed()) return;
  for (Rows<L>& plane : layer.planes.plane) plane = L::load_words(words += header.height) & rows;
}

/// Equal layers give equal words.
template <class L>
ARCBATT_INLINE Header store_layer(Word* words, const Layer<L>& layer) {
  Header header{layer.height, layer.width, layer.colors};
  if (!L::any(layer.shown)) {
    header.colors = 0;
  } else if (layer.is_mixed()) {
    header.colors = bit_count(layer.colors) > 4 ? palette<L>(layer.planes, layer.shown) >> 1
                                                : board::colors_of<L>(layer);
  }
  L::store_word(words++, header.word());
  L::store_words(words, header.height, layer.shown);
  if (!header.is_mixed()) return header;
  for (const Rows<L>& plane : layer.planes.plane) {
    L::store_words(words += header.height, header.height, plane);
  }
  return header;
}

struct Stored {
  Word record;  ///< `kNowhere` if the store had it.
  Word place;
};

/// Adds `words` to the store unless it has them. The caller has made sure that there is room.
template <class L>
ARCBATT_INLINE Stored offer(const Store& store, Counters* counters, const Word* words, int count,
                            Word item) {
  L::sync();
  const std::uint64_t key = key_of<L>(words, count);
  Word slot = static_cast<Word>(key) & (store.slot_count - 1);
  std::uint64_t before = 0;
  while ((before = L::fill_if_zero(&store.slots[slot].key, key)) != 0 && before != key) {
    slot = (slot + 1) & (store.slot_count - 1);
  }
  L::fetch_max(&store.slots[slot].winner, ~item);
  if (before != 0) return {kNowhere, 0};
  const Stored stored{L::fetch_add(&counters->records, 1), L::fetch_add(&counters->words, count)};
  for (int n = 0; n < count; n += kSide) {
    L::store_words(store.words + stored.place + n, count - n, L::load_words(words + n));
  }
  L::store_word(&store.winners[stored.record], slot);
  return stored;
}

template <class L>
ARCBATT_INLINE void resolve(const Resolve& launch, Word unit) {
  Word* const winners = launch.store.winners + unit * kSide;
  const int count = board::least(kSide, static_cast<int>(launch.records - unit * kSide));
  L::store_words(winners, count,
                 L::tabulate(count, [&](int n) { return ~launch.store.slots[winners[n]].winner; }));
}

}  // namespace arcbatt::kernels::search
