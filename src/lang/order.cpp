#include "lang/order.hpp"

#include <algorithm>

namespace arcbatt::lang {
namespace {

int family(Value value) {
  if (value.is_tuple()) return 2;
  if (value.is_set()) return 3;
  if (value.is_function()) return 4;
  return value.is_integer() ? 1 : 0;
}

/// Whether it is a pair, a triple or a cell that is held in the value itself.
bool is_inline(Value value) { return value.kind() >= Kind::kPair && value.kind() <= Kind::kCell; }

bool is_cell(Value tuple) {
  if (tuple.kind() != Kind::kTuple) return tuple.kind() == Kind::kCell;
  if (tuple.size() != 2 || !tuple[0].is_integer()) return false;
  const Value place = tuple[1];
  return place.is_tuple() && place.size() == 2 && place[0].is_integer() && place[1].is_integer();
}

/// A tuple as the order sees it: a cell reads as (i, j, colour).
class SortedView {
 public:
  explicit SortedView(Value tuple) : tuple_(tuple), cell_(is_cell(tuple)) {}
  [[nodiscard]] bool cell() const { return cell_; }
  [[nodiscard]] std::size_t size() const { return cell_ ? 3 : tuple_.size(); }
  Value operator[](std::size_t n) const {
    if (!cell_) return tuple_[n];
    return n == 2 ? tuple_[0] : tuple_[1][n];
  }

 private:
  Value tuple_;
  bool cell_;
};

template <class Sequence>
std::strong_ordering compare_items(const Sequence& a, const Sequence& b) {
  for (std::size_t n = 0; n < std::min(a.size(), b.size()); ++n) {
    if (const auto order = compare(a[n], b[n]); std::is_neq(order)) return order;
  }
  return a.size() <=> b.size();
}

template <class Number>
std::strong_ordering compare_numbers(std::span<const Number> a, std::span<const Number> b) {
  if (a.data() == b.data()) return a.size() <=> b.size();
  return std::lexicographical_compare_three_way(a.begin(), a.end(), b.begin(), b.end());
}

std::strong_ordering compare_inline(Value a, Value b) {
  if (a.i() != b.i()) return a.i() <=> b.i();
  return a.j() != b.j() ? a.j() <=> b.j() : a.colour() <=> b.colour();
}

std::strong_ordering compare_tuples(Value a, Value b) {
  if (a.kind() == b.kind() && a.kind() != Kind::kTuple && a.width() == b.width()) {
    return compare_numbers(a.cells(), b.cells());
  }
  const SortedView left(a);
  const SortedView right(b);
  const auto order = compare_items(left, right);
  // A cell and its triple sort side by side, and are not equal.
  return std::is_neq(order) ? order : left.cell() <=> right.cell();
}

std::strong_ordering compare_functions(Value a, Value b) {
  if (a.closure_kind() != b.closure_kind()) return a.closure_kind() <=> b.closure_kind();
  if (a.closure_kind() == Closure::kPrimitive) return a.primitive_id() <=> b.primitive_id();
  return compare_items(a.items(), b.items());
}

bool is_proper_subset(Value a, Value b) {
  if (a.size() >= b.size()) return false;
  if (a.has_keys() && a.kind() == b.kind()) return std::ranges::includes(b.keys(), a.keys());
  std::size_t found = 0;
  for (std::size_t n = 0; n < b.size() && found < a.size(); ++n) {
    if (equal(a[found], b[n])) ++found;
  }
  return found == a.size();
}

/// Whether a is less, equal or neither, as items of tuples; nothing where Python raises.
std::optional<std::strong_ordering> python_order(Value a, Value b) {
  if (a.is_integer() && b.is_integer()) return a.number() <=> b.number();
  if (a.kind() == Kind::kCell && b.kind() == Kind::kCell && a.colour() != b.colour()) {
    return a.colour() <=> b.colour();
  }
  if (a.kind() == b.kind() && is_inline(a)) return compare_inline(a, b);
  if (a.is_tuple() && b.is_tuple()) {
    for (std::size_t n = 0; n < std::min(a.size(), b.size()); ++n) {
      const auto order = python_order(a[n], b[n]);
      if (order != std::strong_ordering::equal) return order;
    }
    return a.size() <=> b.size();
  }
  if (equal(a, b)) return std::strong_ordering::equal;
  if (!a.is_set() || !b.is_set()) return std::nullopt;
  return is_proper_subset(a, b) ? std::strong_ordering::less : std::strong_ordering::greater;
}

}  // namespace

std::strong_ordering compare(Value a, Value b) {
  if (a.is_integer() && b.is_integer()) return a.number() <=> b.number();
  if (a.kind() == b.kind()) {
    if (a.has_keys()) return compare_numbers(a.keys(), b.keys());
    if (is_inline(a)) return compare_inline(a, b);
  }
  if (family(a) != family(b)) return family(a) <=> family(b);
  if (a.depth() != 0 && b.depth() != 0 && a.items().data() == b.items().data()) {
    return std::strong_ordering::equal;
  }
  if (a.is_tuple()) return compare_tuples(a, b);
  if (a.is_function()) return compare_functions(a, b);
  return compare_items(a, b);
}

bool equal(Value a, Value b) {
  if (a.size() != b.size() || (is_inline(a) && is_inline(b) && a.kind() != b.kind())) return false;
  if (a.kind() == b.kind()) {
    if (a.has_keys()) return std::ranges::equal(a.keys(), b.keys());
    if (a.kind() == Kind::kGrid) return std::ranges::equal(a.cells(), b.cells());
  }
  return std::is_eq(compare(a, b));
}

bool contains(Value container, Value item) {
  if (container.is_tuple()) {
    for (const Value member : container) {
      if (equal(member, item)) return true;
    }
    return false;
  }
  std::size_t low = 0;
  std::size_t high = container.size();
  while (low < high) {
    const std::size_t middle = (low + high) / 2;
    const auto order = compare(container[middle], item);
    if (std::is_eq(order)) return true;
    if (std::is_lt(order)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return false;
}

std::optional<bool> python_less(Value a, Value b) {
  if (a.is_none() || a.is_function()) return std::nullopt;
  const auto order = python_order(a, b);
  return order ? std::optional(std::is_lt(*order)) : std::nullopt;
}

}  // namespace arcbatt::lang
