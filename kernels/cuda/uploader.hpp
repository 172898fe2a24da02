#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "kernels/cuda/buffer.hpp"
#include "kernels/items.hpp"

namespace arcbatt::kernels::cuda {

// References to an item's pointers.
template <class Visit>
void for_each_pointer(const Board*& item, Visit&& visit) {
  visit(item);
}
template <class Visit>
void for_each_pointer(OccurrencesItem& item, Visit&& visit) {
  visit(item.grid);
  visit(item.colors);
  visit(item.cells);
}
template <class Visit>
void for_each_pointer(GravitateItem& item, Visit&& visit) {
  visit(item.source);
  visit(item.destination);
}
template <class Visit>
void for_each_pointer(CompareItem& item, Visit&& visit) {
  visit(item.a);
  visit(item.b);
}
template <class Item, class Visit>
void for_each_pointer(Item& item, Visit&& visit) {
  visit(item.grid);
}

/// Sends a batch to the card in one copy: the items, then the boards and masks that they point at.
class Uploader {
 public:
  /// The items on the card, with their pointers redirected. `stream` must finish before the next
  /// call.
  template <class Item>
  const Item* upload(std::span<const Item> items, Stream& stream) {
    start(items.size_bytes());
    for (Item item : items) {
      for_each_pointer(item, [&](const auto* value) { place(value, sizeof *value); });
    }

    auto* host = host_.reserve<std::byte>(bytes_);
    auto* device = device_.reserve<std::byte>(bytes_);
    for (const Piece& piece : pieces_) std::memcpy(host + piece.offset, piece.source, piece.bytes);
    auto offset = offsets_.begin();
    auto* staged = reinterpret_cast<Item*>(host);
    for (Item item : items) {
      for_each_pointer(item, [&]<class T>(const T*& pointer) {
        pointer = reinterpret_cast<const T*>(device + *offset++);
      });
      *staged++ = item;
    }
    stream.upload(device, host, bytes_);
    return reinterpret_cast<const Item*>(device);
  }

 private:
  struct Piece {
    const void* source;
    std::size_t bytes;
    std::size_t offset;
  };

  void start(std::size_t item_bytes) {
    pieces_.clear();
    offsets_.clear();
    bytes_ = (item_bytes + sizeof(Mask) - 1) / sizeof(Mask) * sizeof(Mask);
  }

  /// Items often share a board, which then travels once, unless another has taken its slot.
  void place(const void* source, std::size_t bytes) {
    const auto address = reinterpret_cast<std::uintptr_t>(source);
    std::size_t& index = recent_[address / alignof(Mask) % recent_.size()];
    // A board and its first plane have one address.
    if (index >= pieces_.size() || pieces_[index].source != source ||
        pieces_[index].bytes < bytes) {
      index = pieces_.size();
      pieces_.push_back({source, bytes, bytes_});
      bytes_ += bytes;
    }
    offsets_.push_back(pieces_[index].offset);
  }

  PinnedBuffer host_;
  DeviceBuffer device_;
  std::vector<Piece> pieces_;
  std::vector<std::size_t> offsets_;        ///< One for each pointer of each item.
  std::array<std::size_t, 4096> recent_{};  ///< Indices of `pieces_`, by address.
  std::size_t bytes_ = 0;
};

}  // namespace arcbatt::kernels::cuda
