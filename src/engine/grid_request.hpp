#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "engine/devices.hpp"
#include "lang/operations.hpp"

namespace arcbatt::engine {

/// An operation on one whole grid, put as a batch kernel takes it.
struct GridRequest {
  Kernel kernel = Kernel::kPalette;
  /// The mode, the orientation, or a window's top, left, height and width.
  std::array<int, 4> parameters{};

  bool operator==(const GridRequest&) const = default;
};

/// What `op(grid, rest...)` asks of a grid of this shape, if a kernel can answer it.
std::optional<GridRequest> request_for(lang::Op op, lang::Arguments rest, int height, int width);

/// A kernel's result. Only the part that suits the request is set.
struct GridAnswer {
  std::span<const kernels::Mask> masks;
  kernels::Palette palette = 0;
  const kernels::Board* board = nullptr;
};

/// Gathers requests on many grids, and answers them with one call of each kernel.
class RequestBatch {
 public:
  struct Ticket {
    Kernel kernel;
    std::size_t position;
  };

  void clear();
  Ticket add(const kernels::Board& grid, const GridRequest& request);
  void run(Devices& devices);
  /// For a batch of one that a solver is waiting for.
  void run_on_cpu(Devices& devices, Kernel kernel) { launch(devices.cpu_for(kernel), kernel); }
  /// Valid until the batch is next changed.
  [[nodiscard]] GridAnswer answer(Ticket ticket) const;

 private:
  using Boards = std::vector<kernels::Board, kernels::UninitializedAllocator<kernels::Board>>;

  void launch(kernels::Device& device, Kernel kernel);

  std::vector<kernels::ObjectsItem> object_items_;
  std::vector<const kernels::Board*> partition_items_;
  std::vector<const kernels::Board*> palette_items_;
  std::vector<kernels::OrientItem> orient_items_;
  std::vector<kernels::ShiftItem> shift_items_;
  kernels::MaskLists objects_;
  kernels::MaskLists partitions_;
  std::vector<kernels::Palette> palettes_;
  Boards oriented_;
  Boards shifted_;
};

}  // namespace arcbatt::engine
