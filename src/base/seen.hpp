#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "base/hash.hpp"

namespace arcbatt {

/// The fewest bits with which each hash has been met. A collision costs only a candidate.
class Seen {
 public:
  /// Records `bits` for the hash and returns true, unless it has been met with as few.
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
    for (std::uint64_t n = mix(0, hash) >> 32;; ++n) {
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

}  // namespace arcbatt
