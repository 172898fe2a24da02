// Putting terms together, and keeping them in words.

#include <algorithm>
#include <compare>
#include <optional>
#include <utility>

#include "engine/lowering/builder.hpp"
#include "kernels/tape/words.hpp"
#include "lang/order.hpp"

namespace arcbatt::engine::lowering {
namespace {

tape::Word word_of(lang::Value value) {
  if (value.is_integer()) {
    refuse_unless(tape::within(value.number(), tape::kLargestInteger), kOddConstant);
    return value.number();
  }
  const bool is_pair = value.kind() == lang::Kind::kPair;
  refuse_unless(
      tape::within(value.i(), tape::kLargestInteger) &&
          tape::within(value.j(), is_pair ? tape::kLargestInteger : tape::kLargestInCell) &&
          tape::within(value.colour(), tape::kLargestInCell),
      kOddConstant);
  return is_pair ? tape::pair_word(value.i(), value.j())
                 : tape::cell_word(value.i(), value.j(), value.colour());
}

/// The language's order on functions and pairs of them. Unordered where it depends on what is in
/// registers.
std::partial_ordering compare_known(Terms& terms, Ref a, Ref b) {
  terms.spend();
  if (is_constant(a) && is_constant(b)) return lang::compare(a->constant, b->constant);
  if (family_of(a) != family_of(b)) return family_of(a) <=> family_of(b);
  if (a == b || (a->reg != 0 && a->reg == b->reg && a->shape == b->shape && a->parts == b->parts)) {
    return std::partial_ordering::equivalent;
  }
  const auto is_definite = [](Ref term) {
    if (term->shape == Shape::kItems)
      return term->parts.size() == 2 && is_function(term->parts[0]) && !term->is_set;
    return is_function(term) && term->shape != Shape::kChoice &&
           (term->closure != lang::Closure::kPower || is_constant(term->parts[1]));
  };
  if (!is_definite(a) || !is_definite(b)) return std::partial_ordering::unordered;
  if (a->closure != b->closure) return a->closure <=> b->closure;
  for (std::size_t n = 0; n < a->parts.size(); ++n) {
    if (const auto order = compare_known(terms, a->parts[n], b->parts[n]); std::is_neq(order))
      return order;
  }
  return std::partial_ordering::equivalent;
}

/// The distinct `functions` in ascending order, if that is known. `positions` gets where each went.
std::optional<Refs> ascending(Terms& terms, const Refs& functions, std::vector<int>& positions) {
  Refs sorted;
  for (const Ref function : functions) {
    int position = 0;
    auto order = std::partial_ordering::less;
    while (std::cmp_less(position, sorted.size()) &&
           std::is_lt(order = compare_known(terms, sorted[position], function))) {
      ++position;
    }
    if (order == std::partial_ordering::unordered) return std::nullopt;
    if (std::is_neq(order)) {
      sorted.insert(sorted.begin() + position, function);
      for (int& earlier : positions) earlier += earlier >= position ? 1 : 0;
    }
    positions.push_back(position);
  }
  return sorted;
}

}  // namespace

Register Builder::number_word(Ref term) {
  return is_constant(term) ? code.constant(word_of(term->constant)) : term->reg;
}

Ref Builder::tuple(const Refs& parts) {
  if (parts.empty()) return terms.constant(lang::Value::empty_tuple());
  const bool all_integers = std::ranges::all_of(parts, is_integer);
  const auto place = [&] {
    const Register i = integer(parts[0]);
    return code.value(line(Opcode::kMakePair, i, integer(parts[1])));
  };
  const auto cell = [&](Shape shape, Register at, Ref colour) {
    return terms.make({shape, code.value(line(Opcode::kMakeCell, at, integer(colour))), parts});
  };
  if (parts.size() == 2 && all_integers) return terms.make({Shape::kPair, place(), parts});
  if (parts.size() == 3 && all_integers) return cell(Shape::kTriple, place(), parts[2]);
  if (parts.size() == 2 && is_integer(parts[0]) && form_of(parts[1]) == Shape::kPair) {
    return cell(Shape::kCell, pair(parts[1]), parts[0]);
  }
  return terms.make({Shape::kItems, 0, parts});
}

Ref Builder::function_list(const Refs& functions, bool as_set) {
  std::vector<int> positions;
  const std::optional<Refs> sorted = ascending(terms, functions, positions);
  Refs numbers;
  for (std::size_t n = 0; n < functions.size(); ++n) {
    numbers.push_back(number(sorted ? positions[n] : static_cast<int>(n)));
  }
  const Ref choice = terms.make({Shape::kChoice, 0, sorted.value_or(functions), false, !sorted});
  return terms.list(choice, list_of(numbers, types.general(numbers[0]), false)->reg, as_set);
}

Ref Builder::fixed_set(const Refs& parts) {
  std::vector<int> positions;
  const std::optional<Refs> sorted = ascending(terms, parts, positions);
  return sorted ? terms.make({Shape::kItems, 0, *sorted, true}) : nullptr;
}

Ref Builder::set(const Refs& parts) {
  if (parts.empty()) return terms.constant(lang::Value::empty_set());
  if (std::ranges::all_of(parts, is_function)) {
    const Ref known = fixed_set(parts);
    refuse_unless(known != nullptr, kUnordered);
    return known;
  }
  const Ref single = terms.make({Shape::kItems, 0, parts, true});
  if (parts.size() == 1 && types.patch_shape(single)) return patch(single);
  const Ref type = types.general(types.join(parts));
  return terms.list(type, list_of(parts, type, true)->reg, true, parts.size() > 1);
}

Register Builder::words(const std::vector<Register>& parts) {
  Register all = 0;
  for (std::size_t first = 0; first == 0 || first < parts.size(); first += 3) {
    Line piece = line(Opcode::kMakeList).as(std::min<std::size_t>(parts.size() - first, 3));
    std::copy_n(parts.begin() + static_cast<std::ptrdiff_t>(first), piece.variant,
                piece.in.begin());
    const Register made = code.value(piece);
    all = first == 0 ? made : code.value(line(Opcode::kConcat, all, made));
  }
  return all;
}

Ref Builder::list_of(const Refs& parts, Ref type, bool as_set) {
  refuse_unless(parts.size() <= tape::kMaxItems, kTooLarge);
  const auto is_literal = [&](Ref part) {
    return is_constant(part) &&
           (is_integer(part) ? is_integer(type) : form_of(part) == type->shape);
  };
  if (is_number_word(type) && std::ranges::all_of(parts, is_literal)) {
    const auto first = static_cast<std::int32_t>(pool_.size());
    for (const Ref part : parts) pool_.push_back(word_of(part->constant));
    const Line made =
        line(Opcode::kConstantList).constants(first, static_cast<std::int32_t>(parts.size()));
    return terms.list(type, code.value(made), as_set);
  }
  std::vector<Register> stored;
  for (const Ref part : parts) stored.push_back(store(coerce(part, type)));
  return terms.list(type, words(stored), as_set);
}

Register Builder::store(Ref term) {
  std::vector<Register> fields;
  for (const Ref leaf : types.leaves(term)) {
    fields.push_back(leaf->shape == Shape::kList ? list(leaf)->reg : leaf->reg);
  }
  if (fields.empty()) return code.constant(0);
  return fields.size() == 1 ? fields[0] : words(fields);
}

Ref Builder::load(Ref type, Register word) {
  const bool is_record = types.leaves(type).size() > 1;
  int field = 0;
  return rebuild(type, [&] {
    return is_record ? code.value(line(Opcode::kField, word).constants(field++)) : word;
  });
}

Ref Builder::rebuild(Ref type, const std::function<Register()>& next_word) {
  if (is_constant(type)) return type;
  Term term = *type;
  if (type->shape == Shape::kItems || type->shape == Shape::kClosure) {
    for (Ref& part : term.parts) part = rebuild(part, next_word);
    return terms.make(std::move(term));
  }
  term.reg = next_word();
  if (is_number_word(type)) term.parts.clear();
  if (type->shape == Shape::kList) term.unsorted = false;
  return terms.make(std::move(term));
}

Ref Builder::select(Register condition, Ref a, Ref b) {
  if (a == b) return a;
  if (is_function(a) && is_function(b)) {
    const Register is_second = code.value(line(Opcode::kSame, condition, code.constant(0)));
    return terms.make({Shape::kChoice, is_second, {a, b}, false, true});
  }
  const Ref type = types.join(a, b);
  const Register first = store(coerce(a, type));
  return load(type, code.value(line(Opcode::kSelect, condition, first, store(coerce(b, type)))));
}

}  // namespace arcbatt::engine::lowering
