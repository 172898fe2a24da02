#include "engine/lowering/lowerer.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "engine/lowering/passes.hpp"
#include "lang/builders.hpp"
#include "lang/primitives.hpp"

namespace arcbatt::engine {
namespace lowering {
namespace {

using lang::Closure;
using lang::Value;

constexpr int kMaxCallDepth = 200;
constexpr lang::Limits kFoldingBudget{20'000, 20'000};
/// A larger value is quicker to compute on boards than to load.
constexpr std::uint64_t kHeaviestFolded = 32;

}  // namespace

Lowerer::Lowerer(lang::Language language, Tapes& tapes, lang::Machine& constants, Folding folding)
    : Builder(language, tapes.constants),
      language_(language),
      tapes_(tapes),
      folding_(folding),
      constants_(constants) {}

Lowered Lowerer::run(const lang::Graph& graph, const lang::Program& program) {
  input_ = code.value(line(Opcode::kInput));
  std::unordered_map<lang::NodeId, Ref> known{
      {lang::Program::kInput, terms.in(Shape::kGrid, input_)}};
  if (program.reads_demos) {
    const Ref board = terms.in(Shape::kGrid, 0);
    known[lang::Program::kDemos] =
        terms.list(tuple({board, board}), code.value(line(Opcode::kDemos)), false);
  }
  const auto term_of = [&](lang::NodeId id) {
    return graph[id].kind == lang::NodeKind::kConstant ? terms.constant(graph[id].constant)
                                                       : known.at(id);
  };
  for (const lang::Step& step : program.steps) {
    Refs args;
    for (const lang::NodeId operand : graph.operands(graph[step.node]))
      args.push_back(term_of(operand));
    blame_ = step;
    known[step.node] = node(graph[step.node], std::move(args));
  }
  const Ref result = term_of(program.result);
  refuse_unless(is_tuple(result), kNotGrid);
  code.control(line(Opcode::kFinish, grid(result)));

  Assembler::Region whole = code.close();
  whole.code.front().y = clamped_ticks(whole.ticks);
  drop_unused(whole.code, code.registers());
  // Which of two colours at one place shows depends on the order of a set.
  allow_clipping(whole.code, code.registers(),
                 std::ranges::none_of(program.steps, &lang::Step::watches_order));
  const auto start = static_cast<std::uint32_t>(tapes_.code.size());
  encode(whole.code, code.registers(), tapes_);
  return {{}, start, object_modes_};
}

Ref Lowerer::node(const lang::Node& node, Refs args) {
  if (node.kind == lang::NodeKind::kOperation) return operation(node.op, args);
  const Ref function = args.front();
  args.erase(args.begin());
  return call(function, args);
}

Ref Lowerer::call(Ref function, const Refs& args) {
  refuse_unless(is_function(function));
  if (function->shape == Shape::kChoice) {
    return cases(function, [&](Ref chosen) { return call(chosen, args); });
  }
  terms.spend();
  code.charge(1);
  refuse_unless(++call_depth_ <= kMaxCallDepth, kTooLarge);
  // Closures are never folded, so a constant function is a primitive.
  refuse_unless(is_constant(function) || std::cmp_equal(args.size(), function->arity));
  const Refs& parts = function->parts;
  Refs bound = args;
  Ref result = nullptr;
  switch (function->closure) {
    case Closure::kPrimitive:
      result = call_primitive(function->constant.primitive_id(), args);
      break;
    case Closure::kCompose: result = call(parts[0], {call(parts[1], args)}); break;
    case Closure::kFork:
      result = call(parts[0], {call(parts[1], args), call(parts[2], args)});
      break;
    case Closure::kPower: result = call_power(parts[0], parts[1], args[0]); break;
    default:
      bound.insert(function->closure == Closure::kLeftBound ? bound.begin() : bound.end(),
                   parts[1]);
      result = call(parts[0], bound);
  }
  --call_depth_;
  return result;
}

Ref Lowerer::call_primitive(lang::PrimitiveId id, Refs args) {
  const lang::Primitive& callee = lang::primitives()[id];
  refuse_unless(callee.accepts(args.size()));
  const lang::PrimitiveId outer = blame_.primitive;
  if (!callee.hidden) blame_.primitive = id;
  Ref result = nullptr;
  if (id < id_of(Op::kEnd)) {
    result = operation(static_cast<Op>(id), args);
  } else {
    Refs& known = args;
    if (known.size() < callee.parameters.size())
      known.push_back(terms.constant(callee.last_default));
    while (known.size() < callee.body.size()) {
      const lang::Node& next = callee.body[static_cast<lang::NodeId>(known.size())];
      Refs operands;
      for (const lang::NodeId operand : callee.body.operands(next))
        operands.push_back(known[operand]);
      known.push_back(next.kind == lang::NodeKind::kConstant ? terms.constant(next.constant)
                                                             : node(next, std::move(operands)));
    }
    result = known[callee.result];
  }
  blame_.primitive = outer;
  return result;
}

// The first turn stands before the loop, as it often changes how the value is represented.
Ref Lowerer::call_power(Ref function, Ref times, Ref argument) {
  const Body once = [&](Ref value) { return call(function, {value}); };
  const Ref first = once(argument);
  if (is_constant(times) && times->constant.number() == 2) return once(first);
  const Register one = code.constant(1);
  return iterate(code.value(line(Opcode::kInterval, one, integer(times), one)), first, once);
}

Ref Lowerer::operation(Op op, const Refs& args) {
  if (const Ref folded = fold(op, args)) return folded;
  // Before the operation, which may fail and so end the count.
  charge_arguments(op, args);
  for (const auto rules : {&Lowerer::on_basics, &Lowerer::on_functions, &Lowerer::on_containers,
                           &Lowerer::on_rankings, &Lowerer::on_measures, &Lowerer::on_patches,
                           &Lowerer::on_extractions, &Lowerer::on_grids}) {
    if (const Ref result = (this->*rules)(op, args)) {
      charge_result(op, args, result);
      return result;
    }
  }
  refuse({"a primitive has no definition on boards"});
}

void Lowerer::start_folding() {
  constants_.start(language_, kFoldingBudget);
  constants_.watches_order = blame_.watches_order;
}

void Lowerer::charge_folding() {
  code.charge(constants_.spent().work / tape::kTickWork +
              constants_.spent().memory / tape::kTickBytes + 2);
}

Ref Lowerer::fold(Op op, const Refs& args) {
  const auto is_data = [](Ref term) { return is_constant(term) && !is_function(term); };
  // Nothing that calls or makes a function is folded, and a canvas is quickest on a board.
  const bool makes_function = op >= Op::kCompose && op <= Op::kPower;
  if (folding_ == Folding::kOff || makes_function || op == Op::kCanvas ||
      !std::ranges::all_of(args, is_data)) {
    return nullptr;
  }
  std::vector<Value> values;
  for (const Ref argument : args) values.push_back(argument->constant);
  start_folding();
  const Value value = constants_.run(op, values);
  refuse_unless(!constants_.failed() || lang::is_limit(constants_.failure().reason), kAlwaysFails);
  if (constants_.failed() || value.weight() > kHeaviestFolded) return nullptr;
  charge_folding();
  return terms.constant(value);
}

std::optional<Value> Lowerer::value_of(Ref term) {
  terms.spend();
  if (is_constant(term)) return term->constant;
  if (term->shape != Shape::kClosure) return std::nullopt;
  std::vector<Value> parts;
  for (const Ref part : term->parts) {
    const std::optional<Value> value = value_of(part);
    if (!value) return std::nullopt;
    parts.push_back(*value);
  }
  return lang::make_closure(constants_, term->closure, term->arity, parts);
}

}  // namespace lowering

Lowered lower(const lang::Graph& graph, const lang::Program& program, Tapes& tapes,
              Folding folding) {
  const std::size_t instructions = tapes.code.size();
  const std::size_t constants = tapes.constants.size();
  try {
    lang::Machine folded;
    return lowering::Lowerer(program.language, tapes, folded, folding).run(graph, program);
  } catch (const lowering::Refusal& refusal) {
    tapes.code.resize(instructions);
    tapes.failures.resize(instructions);
    tapes.constants.resize(constants);
    return {refusal.reason};
  }
}

}  // namespace arcbatt::engine
