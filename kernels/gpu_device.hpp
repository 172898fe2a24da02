#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "kernels/device.hpp"
#include "kernels/search_device.hpp"

namespace arcbatt::kernels {

struct Match {
  std::uint16_t equal_cells;  ///< 0 if the shapes differ.
  bool identical;
};

/// Boards in a card's memory. They may outlive their device. Each call returns when it is done.
class CardBoards {
 public:
  virtual ~CardBoards() = default;

  /// Only kernels may follow this.
  virtual Board* address() const = 0;
  virtual void write(std::size_t first, std::span<const Board> boards) = 0;
  virtual void read(std::size_t first, std::span<Board> boards) const = 0;
  /// Compares the first `out.size()` boards with those of `other`.
  virtual void match(const CardBoards& other, std::span<Match> out) const = 0;
};

/// Runs slices of tape jobs while the host works on. One slice's copies overlap another's kernel.
/// A caller that meets an exception calls `abandon`.
class TapeQueue {
 public:
  static constexpr std::size_t kDepth = 2;

  struct Slice {
    std::span<const tape::Job> jobs;
    bool returns_outputs = false;
    /// If set, the jobs read these boards in place of the library's, and each writes `target` at
    /// the position of its input. A job without a grid leaves a height of 0 there.
    const CardBoards* source = nullptr;
    CardBoards* target = nullptr;
  };

  /// Valid until the next `make_room`.
  struct Finished {
    std::span<const tape::Result> results;
    std::span<const Board> outputs;
  };

  virtual ~TapeQueue() = default;

  /// Uploads what each array has gained since the last call; what it had must be unchanged. No
  /// slice may be running.
  virtual void extend(const TapeLibrary& library) = 0;
  /// How many jobs the next slice may hold: up to `wanted`, as memory allows, and 0 if a slice
  /// must finish first. Fewer than `kDepth` must be running.
  virtual std::size_t make_room(std::size_t wanted, bool returns_outputs) = 0;
  virtual void start(const Slice& slice) = 0;

  /// The slices that were started and not finished.
  virtual std::size_t running() const = 0;
  /// Whether `finish` would return at once.
  virtual bool is_ready() = 0;
  /// Waits for the oldest slice.
  virtual Finished finish() = 0;
  /// Waits for the running slices, and drops them and their errors.
  virtual void abandon() = 0;
};

/// What a card has beyond the batch kernels: work that runs on, and values that stay.
class GpuDevice : public Device {
 public:
  virtual TapeQueue& tapes() = 0;
  virtual SearchDevice& search() = 0;
  /// Their contents are unspecified.
  virtual std::unique_ptr<CardBoards> new_boards(std::size_t count) = 0;
};

}  // namespace arcbatt::kernels
