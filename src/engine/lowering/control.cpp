// Loops and cases.

#include <algorithm>

#include "engine/lowering/builder.hpp"

namespace arcbatt::engine::lowering {
namespace {

/// Whether a loop's body does the same, at the same cost, for all cells of one colour.
bool reads_only_colour(const Code& body, Register cell, Register result) {
  // Taking a cell apart makes lines for its place too, which count only if something reads them.
  std::vector<Register> from_place{cell};
  const auto is_from_place = [&](Register reg) { return std::ranges::count(from_place, reg) != 0; };
  for (const Line& made : body) {
    if (made.effect() == Effect::kControl) return false;
    if (std::ranges::none_of(made.in, is_from_place)) continue;
    if (made.opcode != Opcode::kUnary) return false;
    if (made.variant != static_cast<int>(tape::Function::kCellColor))
      from_place.push_back(made.out);
  }
  return !is_from_place(result);
}

}  // namespace

// A choice keeps its functions as terms, with the registers that they captured.
void Builder::check_escape(Ref term, bool captured) {
  terms.spend();
  refuse_unless(!captured || term->reg == 0 || code.outlives_region(term->reg), kEscapingFunction);
  if (is_number_word(term) && !captured) return;
  for (const Ref part : term->parts) {
    check_escape(part, term->shape == Shape::kChoice || (captured && term->shape != Shape::kList));
  }
}

Builder::Loop Builder::open_loop(Register list) {
  const Register cursor = code.new_register();
  code.open({});
  return {list, code.new_register(), cursor, code.new_label(), code.new_label()};
}

void Builder::close_loop(const Loop& loop, const Assembler::Region& body, Line next) {
  code.control(line(Opcode::kLoopBegin).into(loop.cursor));
  code.control(place(loop.head));
  next.in = {loop.list, loop.cursor};
  code.control(next.into(loop.item).to(loop.done).constants(0, clamped_ticks(body.ticks + 1)));
  code.splice(body);
  code.control(place(loop.done));
}

Ref Builder::map(Ref list, const Body& body) {
  const Register results = code.new_register();
  const Loop loop = open_loop(list->reg);
  Ref result = body(load(list->parts[0], loop.item));
  if (is_constant(result)) result = coerce(result, types.general(result));
  check_escape(result, false);
  code.control(line(Opcode::kLoopStore, results, loop.cursor, store(result)).to(loop.head));
  const Assembler::Region region = code.close();
  code.control(line(Opcode::kNewList, list->reg).into(results));
  close_loop(loop, region, line(Opcode::kLoopNext).with(tape::kOpposite, is_number_word(result)));
  return terms.list(result, results, false);
}

Ref Builder::keep_cells(Ref object, const Body& body) {
  const Register flags = code.new_register();
  Loop loop = open_loop(0);
  const Register flag = integer(truth(body(terms.in(types.cell_shape(), loop.item))));
  Assembler::Region region = code.close();
  const bool by_colour = reads_only_colour(region.code, loop.item, flag);
  region.code.push_back(line(Opcode::kLoopStore, flags, loop.cursor, flag).to(loop.head));
  if (by_colour) {
    // Each colour is asked once, in the order first seen. As a word, it is also a cell at (0, 0).
    loop.list = code.value(line(Opcode::kColors, object->reg).with(tape::kOpposite));
    code.control(line(Opcode::kCharge, object->reg)
                     .with(tape::kColored)
                     .constants(0, clamped_ticks(region.ticks + 1)));
  } else {
    loop.list = list(object)->reg;
  }
  code.control(line(Opcode::kNewList, loop.list).into(flags));
  close_loop(loop, region, line(Opcode::kLoopNext).with(tape::kOpposite));
  if (by_colour)
    return make(Shape::kObject, line(Opcode::kKeepColors, object->reg, loop.list, flags));
  return patch(terms.list(types.item_type(object),
                          code.value(line(Opcode::kFilter, loop.list, flags)), true));
}

void Builder::for_each(Ref list, const std::function<void(Ref)>& body) {
  const Loop loop = open_loop(list->reg);
  body(load(list->parts[0], loop.item));
  code.control(line(Opcode::kJump).to(loop.head));
  close_loop(loop, code.close(), line(Opcode::kLoopNext));
}

Ref Builder::find(Ref list, const Body& body, lang::Failure otherwise) {
  const Loop loop = open_loop(list->reg);
  const Register found = integer(truth(body(load(list->parts[0], loop.item))));
  const Register missed = code.value(line(Opcode::kSame, found, code.constant(0)));
  code.control(line(Opcode::kJumpUnless, missed).to(loop.head));
  close_loop(loop, code.close(),
             line(Opcode::kLoopNext).as(1).with(tape::kOpposite).failing(otherwise));
  code.adopt(loop.item);
  return load(list->parts[0], loop.item);
}

Ref Builder::iterate(Register list, Ref start, const Body& body) {
  const Ref type = types.general(start);
  const Register first = store(coerce(start, type));
  const Register carried = code.new_register();
  const Loop loop = open_loop(list);
  // A copy that belongs to the loop, so that nothing computed from it rises out of the loop.
  const Register current = code.new_register();
  code.control(line(Opcode::kMove, carried).into(current));
  const Register next = store(coerce(body(load(type, current)), type));
  code.control(line(Opcode::kMove, next).into(carried));
  code.control(line(Opcode::kJump).to(loop.head));
  const Assembler::Region region = code.close();
  code.control(line(Opcode::kMove, first).into(carried));
  close_loop(loop, region, line(Opcode::kLoopNext));
  return load(type, carried);
}

Ref Builder::cases(Ref choice, const Body& body) {
  std::vector<Assembler::Region> regions;
  Refs results;
  for (const Ref part : choice->parts) {
    code.open({});
    results.push_back(body(part));
    check_escape(results.back(), false);
    regions.push_back(code.close());
  }
  const Ref type = types.join(results);
  const Register result = code.new_register();
  for (std::size_t n = 0; n < regions.size(); ++n) {
    code.open(std::move(regions[n]));
    code.control(line(Opcode::kMove, store(coerce(results[n], type))).into(result));
    regions[n] = code.close();
  }
  const Label done = code.new_label();
  for (std::size_t n = 0; n < regions.size(); ++n) {
    const Label next = code.new_label();
    code.control(line(Opcode::kJumpUnless, choice->reg).constants(0, static_cast<int>(n)).to(next));
    code.splice(regions[n]);
    code.charge(regions[n].ticks);
    code.control(line(Opcode::kJump).to(done));
    code.control(place(next));
  }
  code.control(place(done));
  return load(type, result);
}

}  // namespace arcbatt::engine::lowering
