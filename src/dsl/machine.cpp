#include "dsl/machine.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

#include "dsl/primitives.hpp"

namespace arcbatt::dsl {
namespace {

constexpr std::uint64_t kTickWork = 1 << 20;
constexpr std::uint64_t kHugeWork = std::uint64_t{1} << 62;  // Sums with it cannot wrap.

using Definition = Value (*)(Machine&, Arguments);
constexpr std::array<Definition, id_of(Op::kEnd)> kDefinitions = {
    nullptr,
#define OP(name, cost, origin, signature, help) plain::name,
#include "dsl/operations.def"
#undef OP
};

/// Operations that weigh one argument against another cost the product of their sizes. It is
/// charged here, so that a shortcut costs the same as the plain definition.
std::uint64_t product_work(Op op, Arguments args) {
  if (op != Op::kManhattan && op != Op::kGravitate && op != Op::kOccurrences) return 0;
  const std::uint64_t product = std::min(args[0].weight() * args[1].weight(), kHugeWork);
  return op == Op::kOccurrences ? product / 4 : product;
}

/// Room for values that are written before they are read, without the cost of clearing it.
template <std::size_t Size>
union Slots {
  Slots() {}  // NOLINT(modernize-use-equals-default): a defaulted one would be deleted.
  std::array<Value, Size> values;
};

}  // namespace

void Machine::start(Language language, const Budget& budget) {
  language_ = language;
  budget_ = budget;
  spent_ = {0, 0};
  // No container may outgrow the 32 bits of its count, whatever the budget.
  most_items_ = std::clamp<std::uint64_t>(budget.memory / 64, kMostItems, 1U << 30);
  next_stop_ = std::min(budget.work, kTickWork);
  failure_ = {};
}

void Machine::stop() {
  if (spent_.work > budget_.work) {
    fail(Reason::kWorkLimit);
  } else if (tick && !tick()) {
    fail(Reason::kDeadline);
  }
  next_stop_ = std::min(budget_.work, spent_.work + kTickWork);
}

bool Machine::has_room(std::uint64_t rows, std::uint64_t columns, std::uint64_t item_bytes) {
  const std::uint64_t most = room_for(item_bytes);
  return require(rows <= most && columns <= most && rows * columns <= most, Reason::kMemoryLimit);
}

bool Machine::try_charge(const Budget& cost) {
  if (spent_.work + cost.work > budget_.work || spent_.memory + cost.memory > budget_.memory) {
    return false;
  }
  spent_.work += cost.work;
  spent_.memory += cost.memory;
  return true;
}

Value Machine::run(Op op, Arguments args) {
  if (kCosts[id_of(op)] != Cost::kFlat) return run_bulk(op, args);
  return charge(kCallWork) ? kDefinitions[id_of(op)](*this, args) : Value();
}

Value Machine::run_bulk(Op op, Arguments args) {
  std::uint64_t work = kCallWork + product_work(op, args);
  for (const Value argument : args) work += argument.weight();
  if (!charge(work)) return {};
  std::optional<Value> result;
  if (shortcuts != nullptr && kCosts[id_of(op)] == Cost::kKernel) {
    result = shortcuts->answer(*this, op, args);
  }
  if (!result) result = kDefinitions[id_of(op)](*this, args);
  if (!failed()) charge(result->weight());
  return *result;
}

Value Machine::call(Value function, Arguments args) {
  if (!require(function.is_function(), Reason::kNotFunction) ||
      !require(call_depth_ < kMaxNesting, Reason::kNestingLimit) || !charge(kCallWork)) {
    return {};
  }
  ++call_depth_;
  const Value result = function.closure_kind() == Closure::kPrimitive
                           ? call_primitive(function.primitive_id(), args)
                           : call_closure(function, args);
  --call_depth_;
  return result;
}

Value Machine::call_primitive(PrimitiveId id, Arguments args) {
  const Primitive& callee = primitives()[id];
  const auto invoke = [&] {
    if (!require(callee.accepts(args.size()), Reason::kArity)) return Value();
    return id < id_of(Op::kEnd) ? run(static_cast<Op>(id), args) : run_body(callee, args);
  };
  if (callee.hidden) return invoke();
  const Value result = timed(id, true, invoke);
  if (failed() && failure_.primitive == kNoPrimitive) failure_.primitive = id;
  return result;
}

Value Machine::call_closure(Value closure, Arguments args) {
  if (!require(static_cast<int>(args.size()) == closure.closure_arity(), Reason::kArity)) return {};
  const Arguments parts = closure.items();
  std::array<Value, kMaxArity> bound;
  switch (closure.closure_kind()) {
    case Closure::kCompose: return call(parts[0], call(parts[1], args));
    case Closure::kFork:
      bound[0] = call(parts[1], args);
      bound[1] = call(parts[2], args);
      return call(parts[0], {bound.data(), 2});
    case Closure::kLeftBound:
      bound[0] = parts[1];
      for (std::size_t n = 0; n < args.size(); ++n) bound[n + 1] = args[n];
      return call(parts[0], {bound.data(), args.size() + 1});
    case Closure::kRightBound:
      for (std::size_t n = 0; n < args.size(); ++n) bound[n] = args[n];
      bound[args.size()] = parts[1];
      return call(parts[0], {bound.data(), args.size() + 1});
    default: {
      Value value = args[0];
      for (std::int64_t n = 0; n < parts[1].number() && !failed(); ++n) {
        value = call(parts[0], value);
      }
      return value;
    }
  }
}

Value Machine::run_body(const Primitive& primitive, Arguments args) {
  Slots<kMaxBodyNodes> slots;
  Slots<kMaxBodyOperands> operands;
  const Graph& body = primitive.body;
  for (NodeId id = 0; id < body.size(); ++id) {
    const Node& node = body[id];
    if (node.kind == NodeKind::kConstant) {
      slots.values[id] = node.constant;
    } else if (node.kind == NodeKind::kParameter) {
      slots.values[id] = id < args.size() ? args[id] : primitive.last_default;
    } else {
      std::size_t count = 0;
      for (const NodeId operand : body.operands(node)) {
        operands.values[count++] = slots.values[operand];
      }
      const Arguments given(operands.values.data(), count);
      slots.values[id] = node.kind == NodeKind::kOperation ? run(node.op, given)
                                                           : call(given[0], given.subspan(1));
      if (failed()) return {};
    }
  }
  return slots.values[primitive.result];
}

PrimitiveId Machine::switch_clock(PrimitiveId primitive) {
  const std::int64_t now =
      std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
  if (clock_owner_ != kNoPrimitive) (*profile)[clock_owner_].nanoseconds += now - clock_started_;
  clock_started_ = now;
  return std::exchange(clock_owner_, primitive);
}

}  // namespace arcbatt::dsl
