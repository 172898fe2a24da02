#include "engine/kernel_shortcuts.hpp"

#include <algorithm>
#include <bit>

#include "lang/builders.hpp"

namespace arcbatt::engine {
namespace {

using kernels::kSide;
using kernels::Mask;
using lang::Key;
using lang::Kind;
using lang::Machine;
using lang::Value;

/// The places in `mask`; with the colours of `grid`, if that is a grid.
Value patch_of(Machine& machine, const Mask& mask, Value grid) {
  const bool coloured = grid.kind() == Kind::kGrid;
  lang::PatchBuilder patch(machine, coloured ? lang::object_kind(machine) : Kind::kIndices);
  for (int i = 0; i < kSide; ++i) {
    for (std::uint32_t row = mask.rows[i]; row != 0; row &= row - 1) {
      const int j = std::countr_zero(row);
      patch.add(i, j, Value::integer(coloured ? grid.cells()[i * grid.width() + j] : 0));
    }
  }
  return patch.finish();
}

Value objects_of(Machine& machine, std::span<const Mask> masks, Value grid) {
  lang::ItemBuilder objects(machine);
  for (const Mask& mask : masks) objects.add(patch_of(machine, mask, grid));
  return objects.set();
}

Value colours_of(Machine& machine, kernels::Palette palette) {
  lang::ItemBuilder colours(machine);
  for (; palette != 0; palette &= palette - 1) {
    colours.add(Value::integer(std::countr_zero(palette) + kernels::kMinColor));
  }
  return colours.set();
}

Value grid_of(Machine& machine, const kernels::Board& board, const kernels::CpuDevice& cpu) {
  auto* const cells = machine.allocate<std::int8_t>(std::size_t{1} * board.height * board.width);
  if (cells == nullptr) return {};
  cpu.unpack(board, cells);
  return Value::grid(cells, board.height, board.width);
}

kernels::Point upper_left(Value patch) {
  const Key leftmost = *std::ranges::min_element(patch.keys(), {}, lang::key_j);
  return {lang::key_i(patch.keys().front()), lang::key_j(leftmost)};
}

/// Puts a patch on a board whose first cell is at `origin`. False if it does not fit there.
bool place(Value patch, kernels::Point origin, Mask& cells, kernels::Board* colours) {
  for (const Key key : patch.keys()) {
    const int i = lang::key_i(key) - origin.i;
    const int j = lang::key_j(key) - origin.j;
    if (i >= kSide || j >= kSide) return false;
    if (colours != nullptr) {
      const int colour = lang::key_colour(key);
      const bool is_second_colour = (cells.rows[i] >> j & 1) != 0;
      if (colour < kernels::kMinColor || colour > kernels::kMaxColor || is_second_colour)
        return false;
      for (int p = 0; p < kernels::kPlanes; ++p) {
        colours->planes[p].rows[i] |= static_cast<std::uint32_t>(colour >> p & 1) << j;
      }
    }
    cells.rows[i] |= 1U << j;
  }
  return true;
}

bool is_patch(const Machine& machine, Value value) {
  return value.size() != 0 &&
         (value.kind() == Kind::kIndices || value.kind() == lang::object_kind(machine));
}

}  // namespace

std::optional<Value> KernelShortcuts::answer(Machine& machine, lang::Op op, lang::Arguments args) {
  if (op == lang::Op::kGravitate) return gravitate(machine, args[0], args[1]);
  const Value grid = args[0];
  if (grid.kind() != Kind::kGrid || grid.size() > kSide || grid.width() > kSide) return {};
  if (op == lang::Op::kOccurrences) return occurrences(machine, grid, args[1]);
  const auto request = request_for(op, args.subspan(1), static_cast<int>(grid.size()),
                                   static_cast<int>(grid.width()));
  const auto found = request ? find_answer(grid, *request) : std::nullopt;
  if (!found) return {};
  if (found->board != nullptr) return grid_of(machine, *found->board, devices_.cpu());
  if (found->palette != 0) return colours_of(machine, found->palette);
  return objects_of(machine, found->masks, grid);
}

std::optional<GridAnswer> KernelShortcuts::find_answer(Value grid, const GridRequest& request) {
  if (!prepared_.empty() && grid.cells().data() == input_.cells().data()) {
    const auto ready = std::ranges::find(prepared_, request, &Prepared::request);
    if (ready != prepared_.end()) return batch_->answer(ready->ticket);
  }
  // Copying a window's bytes is quicker than packing them.
  if (request.kernel == Kernel::kShift || !pack(grid)) return {};
  single_.clear();
  const RequestBatch::Ticket ticket = single_.add(board_, request);
  single_.run_on_cpu(devices_, request.kernel);
  return single_.answer(ticket);
}

std::optional<Value> KernelShortcuts::occurrences(Machine& machine, Value grid, Value object) {
  kernels::Board colours{};
  Mask cells{};
  if (!is_patch(machine, object) || object.kind() == Kind::kIndices ||
      !place(object, upper_left(object), cells, &colours) || !pack(grid)) {
    return {};
  }
  const kernels::OccurrencesItem item{&board_, &colours, &cells};
  Mask found;
  devices_.cpu_for(Kernel::kOccurrences).occurrences({&item, 1}, {&found, 1});
  return patch_of(machine, found, {});
}

std::optional<Value> KernelShortcuts::gravitate(const Machine& machine, Value from, Value to) {
  if (!is_patch(machine, from) || !is_patch(machine, to)) return {};
  const kernels::Point a = upper_left(from);
  const kernels::Point b = upper_left(to);
  const kernels::Point origin{std::min(a.i, b.i), std::min(a.j, b.j)};
  Mask source{};
  Mask destination{};
  if (!place(from, origin, source, nullptr) || !place(to, origin, destination, nullptr)) return {};
  const kernels::GravitateItem item{&source, &destination};
  kernels::Point offset{};
  devices_.cpu_for(Kernel::kGravitate).gravitate({&item, 1}, {&offset, 1});
  return Value::pair(offset.i, offset.j);
}

bool KernelShortcuts::pack(Value grid) {
  return devices_.cpu().pack(grid.cells().data(), static_cast<int>(grid.size()),
                             static_cast<int>(grid.width()), board_);
}

}  // namespace arcbatt::engine
