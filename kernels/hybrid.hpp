#pragma once

#include <cstddef>
#include <span>

#include "kernels/device.hpp"

namespace arcbatt::kernels {

/// How many items went where.
struct HybridSplit {
  std::size_t on_cpu = 0;
  std::size_t on_card = 0;
};

/// `Device::objects`, with the grids of at least `min_cells` in one batch on `card` and the rest on
/// `cpu`. `card` may be null. The result is in item order, and the card's `DeviceError` passes on.
HybridSplit hybrid_objects(Device& cpu, Device* card, int min_cells,
                           std::span<const ObjectsItem> items, MaskLists& out);

}  // namespace arcbatt::kernels
