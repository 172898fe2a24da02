#include "engine/grid_request.hpp"

namespace arcbatt::engine {
namespace {

using lang::Op;

/// A window that is not empty, and lies within the grid.
std::optional<GridRequest> window(int top, int left, int rows, int columns, int height, int width) {
  if (top < 0 || left < 0 || rows < 1 || columns < 1 || rows > height - top ||
      columns > width - left) {
    return std::nullopt;
  }
  return GridRequest{Kernel::kShift, {top, left, rows, columns}};
}

template <class Item>
std::size_t append(std::vector<Item>& items, Item item) {
  items.push_back(item);
  return items.size() - 1;
}

}  // namespace

std::optional<GridRequest> request_for(Op op, lang::Arguments rest, int height, int width) {
  if (op >= Op::kHorizontalMirror && op <= Op::kRotate270) {
    return GridRequest{Kernel::kOrient, {id_of(op) - id_of(Op::kHorizontalMirror)}};
  }
  switch (op) {
    case Op::kObjects:
      if (!rest[0].is_integer() || rest[0].number() < 0 || rest[0].number() > 7) break;
      return GridRequest{Kernel::kObjects, {static_cast<int>(rest[0].number())}};
    case Op::kForegroundPartition: return GridRequest{Kernel::kForegroundPartition};
    case Op::kPalette: return GridRequest{Kernel::kPalette};
    case Op::kCrop:
      if (rest[0].kind() != lang::Kind::kPair || rest[1].kind() != lang::Kind::kPair) break;
      return window(rest[0].i(), rest[0].j(), rest[1].i(), rest[1].j(), height, width);
    case Op::kTrim: return window(1, 1, height - 2, width - 2, height, width);
    case Op::kTopHalf: return window(0, 0, height / 2, width, height, width);
    case Op::kBottomHalf: return window((height + 1) / 2, 0, height / 2, width, height, width);
    default: break;
  }
  return std::nullopt;
}

void RequestBatch::clear() {
  object_items_.clear();
  partition_items_.clear();
  palette_items_.clear();
  orient_items_.clear();
  shift_items_.clear();
}

RequestBatch::Ticket RequestBatch::add(const kernels::Board& grid, const GridRequest& request) {
  const Kernel kernel = request.kernel;
  const auto [a, b, c, d] = request.parameters;
  switch (kernel) {
    case Kernel::kObjects: return {kernel, append(object_items_, {&grid, a})};
    case Kernel::kForegroundPartition: return {kernel, append(partition_items_, &grid)};
    case Kernel::kPalette: return {kernel, append(palette_items_, &grid)};
    case Kernel::kOrient:
      return {kernel, append(orient_items_, {&grid, static_cast<kernels::Orientation>(a)})};
    default: return {kernel, append(shift_items_, {&grid, -a, -b, c, d})};
  }
}

void RequestBatch::run(Devices& devices) {
  devices.objects(object_items_, objects_);
  const auto run_kernel = [&](Kernel kernel, std::size_t items) {
    devices.run(kernel, items, [&](kernels::Device& device) { launch(device, kernel); });
  };
  run_kernel(Kernel::kForegroundPartition, partition_items_.size());
  run_kernel(Kernel::kPalette, palette_items_.size());
  run_kernel(Kernel::kOrient, orient_items_.size());
  run_kernel(Kernel::kShift, shift_items_.size());
}

void RequestBatch::launch(kernels::Device& device, Kernel kernel) {
  switch (kernel) {
    case Kernel::kObjects: return device.objects(object_items_, objects_);
    case Kernel::kForegroundPartition: return device.fgpartition(partition_items_, partitions_);
    case Kernel::kPalette:
      palettes_.resize(palette_items_.size());
      return device.palette(palette_items_, palettes_);
    case Kernel::kOrient:
      oriented_.resize(orient_items_.size());
      return device.orient(orient_items_, oriented_);
    default: shifted_.resize(shift_items_.size()); return device.shift(shift_items_, shifted_);
  }
}

GridAnswer RequestBatch::answer(Ticket ticket) const {
  switch (ticket.kernel) {
    case Kernel::kObjects: return {objects_[ticket.position]};
    case Kernel::kForegroundPartition: return {partitions_[ticket.position]};
    case Kernel::kPalette: return {{}, palettes_[ticket.position]};
    case Kernel::kOrient: return {{}, 0, &oriented_[ticket.position]};
    default: return {{}, 0, &shifted_[ticket.position]};
  }
}

}  // namespace arcbatt::engine
