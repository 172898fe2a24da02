#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>

#include "kernels/items.hpp"
#include "kernels/mask_lists.hpp"
#include "kernels/tape/format.hpp"

namespace arcbatt::kernels {

/// A card failed. The outputs of the call that throws it are unspecified.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An allocation failed. Unlike other errors, this leaves the card usable for a smaller batch.
class DeviceMemoryError : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// What tape jobs read, in the host's memory.
struct TapeLibrary {
  std::span<const tape::Instruction> code;
  std::span<const tape::Word> constants;
  std::span<const Board> boards;
  std::uint32_t tick_limit = 0;

  tape::Context context() const {
    return {code.data(), constants.data(), boards.data(), nullptr, nullptr, tick_limit};
  }
};

/// The batch kernels, on CPU vectors or on a card. Each call takes boards of any mix of sizes, and
/// returns when the results are in `out`. An `out` span has one place for each item, and does not
/// overlap the inputs; a `MaskLists` is replaced.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  /// The instruction set or the card's model.
  virtual std::string name() const = 0;

  /// Each item's objects, in ascending order of first cell.
  virtual void objects(std::span<const ObjectsItem> items, MaskLists& out) = 0;
  /// The cells of each colour but the most common, in ascending order of first cell.
  virtual void fgpartition(std::span<const Board* const> grids, MaskLists& out) = 0;
  virtual void palette(std::span<const Board* const> grids, std::span<Palette> out) = 0;
  virtual void occurrences(std::span<const OccurrencesItem> items, std::span<Mask> out) = 0;
  virtual void gravitate(std::span<const GravitateItem> items, std::span<Point> out) = 0;
  virtual void orient(std::span<const OrientItem> items, std::span<Board> out) = 0;
  virtual void shift(std::span<const ShiftItem> items, std::span<Board> out) = 0;
  virtual void compare(std::span<const CompareItem> items, std::span<Comparison> out) = 0;

  /// Runs each job's tape; no job has an object table. `outputs` is empty, or has a place for each
  /// job's grid. A card uploads the whole library for it: see `TapeQueue` for one that stays.
  virtual void run_tapes(const TapeLibrary& library, std::span<const tape::Job> jobs,
                         std::span<tape::Result> results, std::span<Board> outputs) = 0;
};

/// For implementations of `Device`.
inline void require_room(std::size_t items, std::size_t places) {
  if (places < items) throw std::invalid_argument("a batch has more items than places for results");
}

}  // namespace arcbatt::kernels
