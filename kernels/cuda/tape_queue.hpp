#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/cuda/buffer.hpp"
#include "kernels/gpu_device.hpp"

namespace arcbatt::kernels::cuda {

/// Each running slice has a stream and arenas of its own. So as one slice's last slow jobs run,
/// the warps of the next take the places that are free.
class CardTapeQueue final : public TapeQueue {
 public:
  /// The card must be current.
  explicit CardTapeQueue(int ordinal);

  void extend(const TapeLibrary& library) override;
  std::size_t make_room(std::size_t wanted, bool returns_outputs) override;
  void start(const Slice& slice) override;

  std::size_t running() const override { return running_; }
  bool is_ready() override { return slots_[oldest_].stream.is_idle(); }
  Finished finish() override;
  void abandon() override;

  /// Makes the next `extend` upload everything.
  void forget_library() { code_.bytes = constants_.bytes = boards_.bytes = 0; }

 private:
  /// The start of a host array that only grows.
  struct Mirror {
    DeviceBuffer buffer;
    std::size_t bytes = 0;
  };

  struct Slot {
    Stream stream;
    DeviceBuffer arenas;
    DeviceBuffer device;  ///< Both are laid out as `Layout` says.
    PinnedBuffer host;
    Finished finished;

    void release();
  };

  Slot& next_slot() { return slots_[(oldest_ + running_) % kDepth]; }
  void extend(Mirror& mirror, std::span<const std::byte> bytes);
  std::size_t reserve(Slot& slot, std::size_t jobs, bool returns_outputs);
  void reserve_arenas(Slot& slot, std::size_t jobs);

  int ordinal_;
  std::size_t most_warps_;  ///< That the card runs at once, or that memory was found to allow.
  std::size_t most_slice_bytes_;
  Mirror code_;
  Mirror constants_;
  Mirror boards_;
  std::uint32_t tick_limit_ = 0;
  std::array<Slot, kDepth> slots_;
  std::size_t oldest_ = 0;
  std::size_t running_ = 0;
};

}  // namespace arcbatt::kernels::cuda
