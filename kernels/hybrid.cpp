#include "kernels/hybrid.hpp"

#include <algorithm>
#include <vector>

namespace arcbatt::kernels {

HybridSplit hybrid_objects(Device& cpu, Device* card, int min_cells,
                           std::span<const ObjectsItem> items, MaskLists& out) {
  const auto is_large = [&](const ObjectsItem& item) {
    return item.grid->height * item.grid->width >= min_cells;
  };
  if (card == nullptr || std::none_of(items.begin(), items.end(), is_large)) {
    cpu.objects(items, out);
    return {items.size(), 0};
  }

  std::vector<ObjectsItem> large;
  std::vector<ObjectsItem> small;
  for (const ObjectsItem& item : items) (is_large(item) ? large : small).push_back(item);
  if (small.empty()) {
    card->objects(items, out);
    return {0, items.size()};
  }

  MaskLists from_card;
  MaskLists from_cpu;
  card->objects(large, from_card);
  cpu.objects(small, from_cpu);
  out.clear();
  out.masks.reserve(from_card.masks.size() + from_cpu.masks.size());
  HybridSplit split;
  for (const ObjectsItem& item : items) {
    out.append(is_large(item) ? from_card[split.on_card++] : from_cpu[split.on_cpu++]);
  }
  return split;
}

}  // namespace arcbatt::kernels
