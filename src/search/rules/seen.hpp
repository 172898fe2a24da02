#pragma once

// Passing over what a rule has met before.

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

namespace arcbatt::search {

inline std::uint64_t mixed(std::uint64_t hash, std::uint64_t value) {
  constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
  hash = (std::rotl(hash, 21) + value + 2) * kOdd;
  return (hash ^ hash >> 29) * kOdd;
}

/// Of a run of items that have no padding.
template <class Items>
std::uint64_t hash_items(const Items& items, std::uint64_t hash) {
  const auto bytes = std::as_bytes(std::span(items));
  std::size_t n = 0;
  std::uint64_t word = 0;
  for (; n + 8 <= bytes.size(); n += 8) {
    std::memcpy(&word, &bytes[n], 8);
    hash = mixed(hash, word);
  }
  for (word = bytes.size(); n < bytes.size(); ++n) word = word << 8 | std::uint64_t(bytes[n]);
  return mixed(hash, word);
}

/// The fewest bits with which each hash has been met. A collision costs only a candidate.
class Seen {
 public:
  /// Notes the bits and returns true, unless it has been met with as few.
  bool improves(std::uint64_t hash, double bits = 0) {
    if (2 * size_ >= slots_.size()) grow();
    Slot& slot = slot_for(hash);
    if (slot.bits <= bits) return false;
    size_ += slot.bits == kNever ? 1 : 0;
    slot = {hash, bits};
    return true;
  }
  /// For a hash that has been met.
  [[nodiscard]] double bits(std::uint64_t hash) { return slot_for(hash).bits; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  static constexpr double kNever = 1e9;
  struct Slot {
    std::uint64_t hash = 0;
    double bits = kNever;
  };

  Slot& slot_for(std::uint64_t hash) {
    for (std::uint64_t n = mixed(0, hash) >> 32;; ++n) {
      Slot& slot = slots_[n & (slots_.size() - 1)];
      if (slot.bits == kNever || slot.hash == hash) return slot;
    }
  }
  void grow() {
    const std::size_t count = slots_.empty() ? 256 : 4 * slots_.size();
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(count))) {
      if (slot.bits != kNever) slot_for(slot.hash) = slot;
    }
  }

  std::vector<Slot> slots_;
  std::size_t size_ = 0;
};

}  // namespace arcbatt::search
