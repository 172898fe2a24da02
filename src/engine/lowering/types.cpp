#include "engine/lowering/types.hpp"

#include <algorithm>

#include "engine/lowering/refusal.hpp"
#include "lang/order.hpp"

namespace arcbatt::engine::lowering {
namespace {

constexpr std::uint64_t kBoardCells = std::uint64_t{kernels::kSide} * kernels::kSide;
constexpr std::uint64_t kHugeWeight = std::uint64_t{1} << 40;

bool is_composite(Ref term) {
  return term->shape == Shape::kItems || term->shape == Shape::kClosure;
}

bool have_one_structure(Ref a, Ref b) {
  return a->shape == b->shape && a->parts.size() == b->parts.size() && a->is_set == b->is_set &&
         a->closure == b->closure && a->arity == b->arity;
}

}  // namespace

Types::Types(Terms& terms, lang::Language language)
    : terms_(terms),
      cell_shape_(language == lang::Language::kDialect ? Shape::kTriple : Shape::kCell),
      integer_(terms.in(Shape::kInteger, 0)),
      pair_(terms.in(Shape::kPair, 0)) {}

Ref Types::general(Ref type) {
  if (is_constant(type)) return general_constant(type);
  if (!is_composite(type) && type->shape != Shape::kList) return type;
  Refs parts;
  for (const Ref part : type->parts) parts.push_back(general(part));
  return terms_.with_parts(type, std::move(parts));
}

Ref Types::general_constant(Ref type) {
  if (is_integer(type)) return integer_;
  if (!is_container(type)) return type;
  if (form_of(type) != Shape::kConstant) return terms_.in(form_of(type), 0);
  const Refs items = item_types(type);
  if (std::ranges::any_of(items, is_function) || (is_tuple(type) && items.size() == 2)) {
    return general(terms_.make({Shape::kItems, 0, items, is_set(type)}));
  }
  if (const auto shape = patch_shape(type); shape && is_set(type)) return terms_.in(*shape, 0);
  return terms_.list(item_type(type), 0, is_set(type));
}

Refs Types::item_types(Ref type) {
  switch (type->shape) {
    case Shape::kPair: return {integer_, integer_};
    case Shape::kCell: return {integer_, pair_};
    case Shape::kTriple: return {integer_, integer_, integer_};
    case Shape::kItems: return type->parts;
    default: break;
  }
  Refs items;
  for (const lang::Value item : type->constant) items.push_back(terms_.constant(item));
  return items;
}

Ref Types::item_type(Ref type) {
  refuse_unless(is_container(type));
  switch (type->shape) {
    case Shape::kList: return type->parts[0];
    case Shape::kGrid: return terms_.list(integer_, 0, false);
    case Shape::kIndices: return pair_;
    case Shape::kObject: return terms_.in(cell_shape_, 0);
    default: return is_empty(type) ? integer_ : general(join(item_types(type)));
  }
}

Ref Types::join(const Refs& types) {
  Ref all = types.front();
  for (const Ref type : types) all = join(all, type);
  return all;
}

Ref Types::join(Ref a, Ref b) {
  terms_.spend();
  if (a == b || (is_constant(a) && is_constant(b) && lang::equal(a->constant, b->constant)))
    return a;
  refuse_unless(family_of(a) == family_of(b), kMixedTypes);
  if (is_empty(a)) std::swap(a, b);
  if (is_empty(b)) {
    return is_fixed(a) ? terms_.list(item_type(a), 0, is_set(a)) : a;
  }
  if (is_constant(a)) a = general(a);
  if (is_constant(b)) b = general(b);
  if (is_composite(a) && have_one_structure(a, b)) {
    Refs parts;
    for (std::size_t n = 0; n < a->parts.size(); ++n)
      parts.push_back(join(a->parts[n], b->parts[n]));
    return terms_.with_parts(a, std::move(parts));
  }
  if (same(a, b)) return a;
  refuse_unless(is_container(a), kMixedTypes);
  return join_containers(a, b);
}

Ref Types::join_containers(Ref a, Ref b) {
  if (is_patch(b) || b->shape == Shape::kGrid) std::swap(a, b);
  if (a->shape == Shape::kGrid || (is_patch(a) && patch_shape(b) == a->shape)) return a;
  return terms_.list(join(item_type(a), item_type(b)), 0, is_set(a));
}

bool Types::same(Ref a, Ref b) {
  terms_.spend();
  if (a->shape != b->shape) return false;
  if (is_constant(a)) return lang::equal(a->constant, b->constant);
  if (a->shape == Shape::kChoice) return a->parts == b->parts;
  if (!is_composite(a) && a->shape != Shape::kList) return true;
  return have_one_structure(a, b) &&
         std::ranges::equal(a->parts, b->parts, [&](Ref x, Ref y) { return same(x, y); });
}

bool Types::may_be_equal(Ref a, Ref b) {
  terms_.spend();
  if (family_of(a) != family_of(b)) return false;
  if (!is_tuple(a) || !is_fixed(a) || !is_fixed(b)) return true;
  return std::ranges::equal(item_types(a), item_types(b),
                            [&](Ref x, Ref y) { return may_be_equal(x, y); });
}

std::optional<Shape> Types::patch_shape(Ref type) {
  if (is_patch(type)) return type->shape;
  if (!is_container(type) || type->shape == Shape::kGrid) return std::nullopt;
  const Refs items = type->shape == Shape::kList ? type->parts : item_types(type);
  const auto all_are = [&](Shape shape) {
    return std::ranges::all_of(items, [&](Ref item) { return form_of(item) == shape; });
  };
  if (all_are(Shape::kPair)) return Shape::kIndices;
  return all_are(cell_shape_) ? std::optional(Shape::kObject) : std::nullopt;
}

void Types::collect_leaves(Ref term, Refs& leaves) {
  terms_.spend();
  if (is_composite(term)) {
    for (const Ref part : term->parts) collect_leaves(part, leaves);
  } else if (!is_constant(term)) {
    leaves.push_back(term);
  }
}

Refs Types::leaves(Ref term) {
  Refs found;
  collect_leaves(term, found);
  return found;
}

void Types::check_orderable(Ref type, bool as_key) {
  terms_.spend();
  if (is_constant(type) && as_key) type = general(type);
  // Python compares sets by inclusion, and a cell by its colour first.
  const bool is_plain = is_integer(type) || (is_tuple(type) && type->shape != Shape::kCell);
  refuse_unless(is_plain || !as_key, kUnordered);
  // With a power of 1 this is no closure at all.
  refuse_unless(type->closure != lang::Closure::kPower || is_constant(type->parts[1]), kUnordered);
  if (type->shape == Shape::kChoice) return refuse_unless(!type->unsorted, kUnordered);
  // Some of these would have the form of a cell, and sort as one.
  if (type->shape == Shape::kItems && type->parts.size() == 2 && is_integer(type->parts[0])) {
    const Ref second = type->parts[1];
    refuse_unless(
        is_set(second) || (second->shape != Shape::kList && form_of(second) != Shape::kPair),
        kUnordered);
  }
  if (is_composite(type) || type->shape == Shape::kList) {
    for (const Ref part : type->parts) check_orderable(part, as_key);
  }
}

tape::Ordering Types::leaf_ordering(Ref leaf) {
  switch (leaf->shape) {
    case Shape::kIndices: return static_cast<tape::Ordering>(tape::Leaf::kIndices);
    case Shape::kObject: return static_cast<tape::Ordering>(tape::Leaf::kObject);
    case Shape::kGrid: return static_cast<tape::Ordering>(tape::Leaf::kGrid);
    case Shape::kList: {
      const tape::Ordering item = ordering(leaf->parts[0]);
      refuse_unless(item < tape::kListOf, kUnordered);
      return item | tape::kListOf;
    }
    default: return static_cast<tape::Ordering>(tape::Leaf::kNumber);
  }
}

tape::Ordering Types::ordering(Ref type) {
  check_orderable(type, false);
  const Refs fields = leaves(type);
  refuse_unless(fields.size() <= tape::kMaxFields, kUnordered);
  tape::Ordering all = 0;
  for (std::size_t n = 0; n < fields.size(); ++n) all |= leaf_ordering(fields[n]) << (4 * n);
  return fields.empty() ? static_cast<tape::Ordering>(tape::Leaf::kNumber) : all;
}

tape::Ordering Types::key_ordering(Ref type) {
  check_orderable(type, true);
  return ordering(type);
}

std::uint64_t Types::weight_bound(Ref type) {
  terms_.spend();
  if (is_constant(type)) return type->constant.weight();
  if (is_number_word(type)) return 3;
  if (is_patch(type) || type->shape == Shape::kGrid) return kBoardCells;
  std::uint64_t weight = 0;
  for (const Ref part : type->parts) weight += 1 + weight_bound(part);
  return std::min(type->shape == Shape::kList ? weight * tape::kMaxItems : weight, kHugeWeight);
}

}  // namespace arcbatt::engine::lowering
