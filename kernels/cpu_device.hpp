#pragma once

#include <cstdint>

#include "kernels/device.hpp"
#include "kernels/isa.hpp"

namespace arcbatt::kernels {

/// The kernels on one instruction set. It has no state, so threads may share it.
class CpuDevice : public Device {
 public:
  virtual Isa isa() const = 0;

  /// Packs `height` by `width` row-major cells. Returns false, with `out` unspecified, unless both
  /// sides are 1 to 32 and every colour is -1 to 14.
  virtual bool pack(const std::int8_t* cells, int height, int width, Board& out) const = 0;
  /// Writes exactly `board.height * board.width` cells.
  virtual void unpack(const Board& board, std::int8_t* cells) const = 0;

  void run_tapes(const TapeLibrary& library, std::span<const tape::Job> jobs,
                 std::span<tape::Result> results, std::span<Board> outputs) final {
    run_tapes(library.context(), jobs, results, outputs);
  }
  /// The same, for jobs that may have object tables.
  virtual void run_tapes(const tape::Context& context, std::span<const tape::Job> jobs,
                         std::span<tape::Result> results, std::span<Board> outputs) = 0;
};

/// Throws `std::invalid_argument` if this CPU does not support `isa`.
CpuDevice& cpu_device(Isa isa);

}  // namespace arcbatt::kernels
