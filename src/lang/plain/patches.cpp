// Making patches from patches and places.

#include <algorithm>
#include <optional>
#include <utility>

#include "lang/plain/patch_view.hpp"

namespace arcbatt::lang::plain {
namespace {

std::uint64_t saturated(Wide count) {
  return static_cast<std::uint64_t>(std::min(count, Wide{1} << 62));
}

/// A shift keeps the order of keys, so those that stay keys need neither checks nor sorting.
std::optional<Value> shifted_keys(Machine& machine, Value patch, const Bounds& box, Wide down,
                                  Wide right) {
  const auto stays = [](Wide low, Wide high) { return low >= -kKeyBias && high < kKeyBias; };
  if (!stays(box.top + down, box.bottom + down) || !stays(box.left + right, box.right + right)) {
    return std::nullopt;
  }
  auto* const keys = machine.allocate<Key>(patch.size());
  if (keys == nullptr) return Value();
  const auto offset = static_cast<Key>(down * (1 << 20) + right * (1 << 8));
  std::ranges::transform(patch.keys(), keys, [offset](Key key) { return key + offset; });
  return Value::patch(patch.kind(), keys, patch.size());
}

/// `value` is what `patch` views, and is not empty.
Value shifted(Machine& machine, Value value, const PatchView& patch, Wide down, Wide right) {
  if (value.has_keys()) {
    if (const auto moved = shifted_keys(machine, value, patch.bounds(), down, right)) return *moved;
  }
  return patch.moved([&](Wide i, Wide j) { return std::pair(i + down, j + right); });
}

Value restyled(Machine& machine, const PatchView& patch, Kind kind, Value colour) {
  PatchBuilder result(machine, kind);
  patch.for_each([&](const Point& cell) { result.add(cell.i, cell.j, colour); });
  return result.finish();
}

/// The outline of the bounding box, moved out by `margin`.
Value outline(Machine& machine, Value patch, int margin) {
  const PatchView view(machine, patch);
  if (view.empty() && machine.in_dialect()) return Value::empty_set();
  if (view.empty() && margin == 0) return patch;
  const Bounds box = view.bounds();
  const auto [top, bottom] = std::minmax(
      {narrow(machine, Wide{box.top} - margin), narrow(machine, Wide{box.bottom} + margin)});
  const auto [left, right] = std::minmax(
      {narrow(machine, Wide{box.left} - margin), narrow(machine, Wide{box.right} + margin)});
  const Bounds frame{top, left, bottom, right};
  if (!machine.has_room(saturated(frame.height() + frame.width()), 2, sizeof(Key))) return {};
  PatchBuilder result(machine, Kind::kIndices);
  for (std::int64_t i = 0; i < frame.height(); ++i) {
    const bool whole_row = i == 0 || top + i == bottom || left == right;
    for (std::int64_t j = 0; j < frame.width(); j += whole_row ? 1 : right - left) {
      result.add(top + i, left + j);
    }
  }
  return result.finish();
}

}  // namespace

Value ToIndices(Machine& machine, Arguments args) {
  if (!is_coloured(machine, args[0])) return args[0].size() == 0 ? Value::empty_set() : args[0];
  return restyled(machine, PatchView(machine, args[0]), Kind::kIndices, {});
}

Value Recolour(Machine& machine, Arguments args) {
  if (!machine.charge(args[0].weight() * args[1].size())) return {};
  // Places stay distinct and in order.
  if (args[1].kind() == Kind::kIndices && args[1].size() != 0 && args[0].is_integer() &&
      fits<std::int8_t>(args[0].number())) {
    auto* const keys = machine.allocate<Key>(args[1].size());
    if (keys == nullptr) return {};
    const auto colour = static_cast<Key>(args[0].number());
    std::ranges::transform(args[1].keys(), keys, [colour](Key key) { return key + colour; });
    return Value::patch(object_kind(machine), keys, args[1].size());
  }
  return restyled(machine, PatchView(machine, args[1]), object_kind(machine), args[0]);
}

Value Shift(Machine& machine, Arguments args) {
  const PatchView patch(machine, args[0]);
  if (patch.empty()) return machine.in_dialect() ? Value::empty_set() : args[0];
  if (machine.in_dialect() && args[1].is_tuple() && args[1].size() == 0) return args[0];
  const Point offset = unpack_pair(machine, args[1]);
  return shifted(machine, args[0], patch, offset.i, offset.j);
}

Value Normalize(Machine& machine, Arguments args) {
  const PatchView patch(machine, args[0]);
  if (patch.empty()) return args[0];
  const Bounds box = patch.bounds();
  return shifted(machine, args[0], patch, -Wide{box.top}, -Wide{box.left});
}

Value Connect(Machine& machine, Arguments args) {
  const auto is_nothing = [](Value place) { return place.is_tuple() && place.size() == 0; };
  if (machine.in_dialect() && std::ranges::any_of(args, is_nothing)) return Value::empty_set();
  Point from = unpack_pair(machine, args[0]);
  Point to = unpack_pair(machine, args[1]);
  if (std::pair(to.i, to.j) < std::pair(from.i, from.j)) std::swap(from, to);
  const Wide down = Wide{to.i} - from.i;
  const Wide across = Wide{to.j} - from.j;
  if (down != 0 && across != 0 && down != across && down != -across) return Value::empty_set();
  const Wide steps = down != 0 ? down : across;
  if (!machine.has_room(saturated(steps + 1), 1, sizeof(Key))) return {};
  const int step_i = down != 0 ? 1 : 0;
  const int step_j = across < 0 ? -1 : across > 0 ? 1 : 0;
  if (fits_key(from.i, from.j) && fits_key(to.i, to.j)) {
    const auto count = static_cast<std::size_t>(steps + 1);
    auto* const keys = machine.allocate<Key>(count);
    if (keys == nullptr) return {};
    const Key first = make_key(from.i, from.j, 0);
    const Key step = make_key(step_i, step_j, 0) - make_key(0, 0, 0);
    for (Key n = 0; n < count; ++n) keys[n] = first + n * step;
    return Value::patch(Kind::kIndices, keys, count);
  }
  PatchBuilder line(machine, Kind::kIndices);
  for (std::int64_t n = 0; n <= steps; ++n) line.add(from.i + n * step_i, from.j + n * step_j);
  return line.finish();
}

Value Backdrop(Machine& machine, Arguments args) {
  const PatchView patch(machine, args[0]);
  if (patch.empty()) return Value::empty_set();
  const Bounds box = patch.bounds();
  if (!machine.has_room(saturated(box.height()), saturated(box.width()), sizeof(Key))) return {};
  PatchBuilder area(machine, Kind::kIndices);
  for (std::int64_t i = 0; i < box.height(); ++i) {
    for (std::int64_t j = 0; j < box.width(); ++j) area.add(box.top + i, box.left + j);
  }
  return area.finish();
}

Value Box(Machine& machine, Arguments args) { return outline(machine, args[0], 0); }
Value Inbox(Machine& machine, Arguments args) { return outline(machine, args[0], -1); }
Value Outbox(Machine& machine, Arguments args) { return outline(machine, args[0], 1); }

}  // namespace arcbatt::lang::plain
