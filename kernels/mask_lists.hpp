#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "kernels/board.hpp"

namespace arcbatt::kernels {

/// Lets a vector grow without zeroing what a kernel is about to write.
template <class T>
struct UninitializedAllocator : std::allocator<T> {
  template <class U>
  struct rebind {  // NOLINT(readability-identifier-naming): the standard's name.
    using other = UninitializedAllocator<U>;  // NOLINT(readability-identifier-naming)
  };

  void construct(T* /*place*/) noexcept {}
  void construct(T* place, const T& value) noexcept { *place = value; }
};

/// A list of masks for each item of a batch. Reusing one avoids allocation.
struct MaskLists {
  std::vector<Mask, UninitializedAllocator<Mask>> masks;
  /// Item k has masks `offsets[k]` up to `offsets[k + 1]`.
  std::vector<std::size_t> offsets{0};

  std::size_t size() const { return offsets.size() - 1; }

  std::span<const Mask> operator[](std::size_t item) const {
    return {masks.data() + offsets[item], offsets[item + 1] - offsets[item]};
  }

  void clear() {
    masks.clear();
    offsets.resize(1);
  }

  /// Adds an item.
  void append(std::span<const Mask> list) {
    masks.insert(masks.end(), list.begin(), list.end());
    offsets.push_back(masks.size());
  }

  bool operator==(const MaskLists&) const = default;
};

}  // namespace arcbatt::kernels
