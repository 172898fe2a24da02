// Reading a term as one kind of thing.

#include <algorithm>

#include "engine/lowering/builder.hpp"

namespace arcbatt::engine::lowering {

using tape::Function;

Register Builder::integer(Ref term) {
  refuse_unless(is_integer(term));
  return number_word(term);
}

Register Builder::pair(Ref term) {
  if (form_of(term) == Shape::kPair) return number_word(term);
  refuse_unless(term->shape == Shape::kList && is_tuple(term) && is_integer(term->parts[0]));
  require(code.value(line(Opcode::kSame, size(term), code.constant(2))));
  return leading_pair(term);
}

Register Builder::leading_pair(Ref term) {
  if (form_of(term) == Shape::kPair) return number_word(term);
  if (form_of(term) == Shape::kTriple) return unary(Function::kCellPlace, number_word(term));
  refuse_unless(is_tuple(term));
  const Ref numbers = list(term);
  const auto component = [&](int n) {
    return integer(
        load(numbers->parts[0], code.value(line(Opcode::kItem, numbers->reg, code.constant(n)))));
  };
  const Register i = component(0);
  return code.value(line(Opcode::kMakePair, i, component(1)));
}

Register Builder::grid(Ref term) {
  if (term->shape == Shape::kGrid) return term->reg;
  refuse_unless(is_tuple(term));
  const Ref row = terms.list(terms.in(Shape::kInteger, 0), 0, false);
  const Ref rows = is_fixed(term) ? list_of(items(term), row, false) : coerce_items(term, row);
  return code.value(line(Opcode::kRowsGrid, rows->reg));
}

Ref Builder::patch(Ref term, bool to_paint) {
  if (is_patch(term)) return term;
  const std::optional<Shape> shape = types.patch_shape(term);
  if (!shape) refuse(kIllTyped);
  const bool coloured = *shape == Shape::kObject;
  if (is_fixed(term) && items(term).size() == 1) {
    const Refs parts = items(items(term)[0]);
    if (!coloured) return make(*shape, line(Opcode::kSingle, pair(items(term)[0])));
    const bool is_cell = types.cell_shape() == Shape::kCell;
    const Register place = is_cell ? pair(parts[1]) : leading_pair(items(term)[0]);
    const Register single = code.value(line(Opcode::kSingle, place));
    return make(*shape, line(Opcode::kRecolor, single, integer(parts[is_cell ? 0 : 2])));
  }
  const Ref cell = terms.in(coloured ? types.cell_shape() : Shape::kPair, 0);
  const Ref cells = is_fixed(term) ? list_of(items(term), cell, false) : coerce_items(term, cell);
  return make(*shape, line(Opcode::kGather, cells->reg)
                          .with(tape::kColored, coloured)
                          .with(tape::kOpposite, to_paint && is_tuple(term)));
}

Register Builder::object(Ref term, bool to_paint) {
  const Ref cells = patch(term, to_paint);
  refuse_unless(cells->shape == Shape::kObject || is_empty(term));
  return cells->reg;
}

Ref Builder::list(Ref term) {
  const Ref all = bag(term);
  if (!all->unsorted) return all;
  const auto order = static_cast<std::int32_t>(types.ordering(all->parts[0]));
  return terms.list(all->parts[0], code.value(line(Opcode::kSortUnique, all->reg).constants(order)),
                    true);
}

Ref Builder::bag(Ref term) {
  refuse_unless(is_container(term));
  if (term->shape == Shape::kList) return term;
  if (!is_fixed(term)) {
    const Line made =
        is_patch(term)
            ? line(Opcode::kScatter, term->reg).with(tape::kColored, term->shape == Shape::kObject)
            : line(Opcode::kGridRows, term->reg);
    return terms.list(types.item_type(term), code.value(made), is_set(term));
  }
  const Refs parts = items(term);
  if (parts.empty() || !std::ranges::all_of(parts, is_function)) {
    return list_of(parts, types.item_type(term), is_set(term));
  }
  return function_list(parts, is_set(term));
}

Refs Builder::items(Ref term) {
  if (!is_number_word(term)) return types.item_types(term);
  if (!term->parts.empty()) return term->parts;
  const auto part = [&](Shape shape, Function function, Register whole) {
    return terms.in(shape, unary(function, whole));
  };
  if (term->shape == Shape::kPair) {
    return {part(Shape::kInteger, Function::kPairI, term->reg),
            part(Shape::kInteger, Function::kPairJ, term->reg)};
  }
  const Ref colour = part(Shape::kInteger, Function::kCellColor, term->reg);
  const Ref place = part(Shape::kPair, Function::kCellPlace, term->reg);
  if (term->shape == Shape::kCell) return {colour, place};
  Refs all = items(place);
  all.push_back(colour);
  return all;
}

Register Builder::size(Ref term) {
  if (is_fixed(term)) return code.constant(static_cast<tape::Word>(types.item_types(term).size()));
  if (is_patch(term)) return code.value(line(Opcode::kCellCount, term->reg));
  if (term->shape == Shape::kGrid) {
    return unary(Function::kPairI, code.value(line(Opcode::kGridShape, term->reg)));
  }
  return unary(Function::kLength, list(term)->reg);
}

Ref Builder::truth(Ref term) {
  if (is_constant(term)) return number(term->constant.is_true() ? 1 : 0);
  if (is_integer(term)) return term;
  if (term->shape == Shape::kList)
    return terms.in(Shape::kInteger, unary(Function::kLength, term->reg));
  return is_patch(term) ? terms.in(Shape::kInteger, size(term)) : number(1);
}

Ref Builder::coerce(Ref term, Ref type) {
  refuse_unless(family_of(term) == family_of(type), kMixedTypes);
  if (types.same(term, type)) return term;
  if (is_number_word(type)) {
    refuse_unless(is_integer(term) || form_of(term) == type->shape, kMixedTypes);
    return terms.in(type->shape, number_word(term));
  }
  if (type->shape == Shape::kGrid) return terms.in(Shape::kGrid, grid(term));
  if (is_patch(type)) {
    refuse_unless(is_empty(term) || types.patch_shape(term) == type->shape, kMixedTypes);
    return terms.in(type->shape, patch(term)->reg);
  }
  if (type->shape == Shape::kList) {
    return is_fixed(term) ? list_of(items(term), type->parts[0], is_set(term))
                          : coerce_items(list(term), type->parts[0]);
  }
  const bool is_like_closure = term->shape == Shape::kClosure && term->closure == type->closure &&
                               term->arity == type->arity;
  refuse_unless(type->shape == Shape::kItems ? is_fixed(term) : is_like_closure, kMixedTypes);
  Refs parts = is_like_closure ? term->parts : items(term);
  refuse_unless(parts.size() == type->parts.size(), kMixedTypes);
  for (std::size_t n = 0; n < parts.size(); ++n) parts[n] = coerce(parts[n], type->parts[n]);
  return terms.with_parts(type, std::move(parts));
}

Ref Builder::coerce_items(Ref list, Ref type) {
  if (types.same(list->parts[0], type)) return list;
  const Ref converted = map(list, [&](Ref item) { return coerce(item, type); });
  return terms.list(type, converted->reg, list->is_set, list->unsorted);
}

}  // namespace arcbatt::engine::lowering
