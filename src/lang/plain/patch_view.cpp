#include "lang/plain/patch_view.hpp"

#include <algorithm>

namespace arcbatt::lang::plain {

Point unpack_pair(Machine& machine, Value value) {
  if (value.kind() == Kind::kPair) return {value.i(), value.j()};
  const bool is_pair =
      value.is_container() && value.size() == 2 && value[0].is_integer() && value[1].is_integer();
  if (!machine.require(is_pair, Reason::kNotPair)) return {};
  return {value[0].number(), value[1].number()};
}

Point leading_pair(Machine& machine, Value value) {
  if (value.kind() == Kind::kPair) return {value.i(), value.j()};
  const bool has_pair =
      value.is_tuple() && value.size() >= 2 && value[0].is_integer() && value[1].is_integer();
  if (!machine.require(has_pair, Reason::kNotPair)) return {};
  return {value[0].number(), value[1].number()};
}

bool is_coloured(Machine& machine, Value patch) {
  if (!machine.require(patch.is_container(), Reason::kNotPatch) || patch.size() == 0) return false;
  const Value first = patch[0];
  if (machine.in_dialect()) {
    return machine.require(first.is_container(), Reason::kNotPatch) && first.size() == 3;
  }
  return machine.require(first.is_tuple() && first.size() >= 2, Reason::kNotPatch) &&
         first[1].is_tuple();
}

void PatchView::examine() {
  if (is_coloured(machine_, patch_)) kind_ = object_kind(machine_);
  if (!patch_.has_keys()) {
    for (std::size_t n = 0; n < patch_.size() && !machine_.failed(); ++n) (void)decode(patch_[n]);
  } else {
    machine_.require(patch_.kind() == kind_ || patch_.size() == 0, Reason::kNotPatch);
  }
  if (machine_.failed()) patch_ = Value::empty_set();
}

PatchView PatchView::object(Machine& machine, Value patch) {
  PatchView view(machine, patch);
  if (!machine.require(view.empty() || view.kind_ != Kind::kIndices, Reason::kNotObject)) {
    view.patch_ = Value::empty_set();
  }
  return view;
}

Point PatchView::decode(Value item) const {
  const Kind packed = kind_ == Kind::kIndices  ? Kind::kPair
                      : kind_ == Kind::kObject ? Kind::kCell
                                               : Kind::kTriple;
  if (item.kind() == packed) return {item.i(), item.j(), Value::integer(item.colour())};
  const std::size_t size = kind_ == Kind::kTriples ? 3 : 2;
  if (!machine_.require(item.is_container() && item.size() == size, Reason::kNotPatch)) return {};
  if (kind_ == Kind::kIndices) return unpack_pair(machine_, item);
  if (kind_ == Kind::kTriples) {
    return {machine_.integer(item[0]), machine_.integer(item[1]), item[2]};
  }
  Point cell = unpack_pair(machine_, item[1]);
  cell.colour = item[0];
  return cell;
}

Bounds PatchView::bounds() const {
  if (!machine_.require(!empty(), Reason::kEmpty)) return {};
  if (patch_.has_keys()) {
    const std::span<const Key> keys = patch_.keys();
    const int top = key_i(keys.front());
    const int bottom = key_i(keys.back());
    if (top == bottom) return {top, key_j(keys.front()), bottom, key_j(keys.back())};
    // Every processor has a vector minimum of 16 bits.
    std::int16_t left = kKeyBias;
    std::int16_t right = -kKeyBias;
    for (const Key key : keys) {
      left = std::min(left, static_cast<std::int16_t>(key_j(key)));
      right = std::max(right, static_cast<std::int16_t>(key_j(key)));
    }
    return {top, left, bottom, right};
  }
  const Point first = decode(patch_[0]);
  Bounds box{first.i, first.j, first.i, first.j};
  for_each([&](const Point& cell) {
    box = {std::min(box.top, cell.i), std::min(box.left, cell.j), std::max(box.bottom, cell.i),
           std::max(box.right, cell.j)};
  });
  return box;
}

}  // namespace arcbatt::lang::plain
