#include "dsl/machine.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <string_view>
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

constexpr std::array<std::uint8_t, id_of(Op::kEnd)> kArities = {
    0,
#define OP(name, cost, origin, signature, help) \
  static_cast<std::uint8_t>(std::ranges::count(std::string_view(signature), ':')),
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

// Closures call small operations by the million, so the way to a core operation is all inline.
[[gnu::always_inline]] inline Value Machine::run_inline(Op op, Arguments args) {
  const Cost cost = kCosts[id_of(op)];
  if (cost == Cost::kFlat)
    return charge(kCallWork) ? kDefinitions[id_of(op)](*this, args) : Value();
  std::uint64_t work = kCallWork + product_work(op, args);
  for (const Value argument : args) work += argument.weight();
  if (!charge(work)) return {};
  const Value result = cost == Cost::kKernel && shortcuts != nullptr
                           ? run_kernel(op, args)
                           : kDefinitions[id_of(op)](*this, args);
  if (!failed()) charge(result.weight());
  return result;
}

[[gnu::always_inline]] inline Value Machine::call_inline(Value function, Arguments args) {
  if (!require(function.is_function(), Reason::kNotFunction) || !charge(kCallWork)) return {};
  if (function.closure_kind() != Closure::kPrimitive) {
    if (!require(call_depth_ < kMaxNesting, Reason::kNestingLimit)) return {};
    ++call_depth_;
    const Value result = call_closure(function, args);
    --call_depth_;
    return result;
  }
  const PrimitiveId id = function.primitive_id();
  const bool is_plain = id < id_of(Op::kEnd) && kArities[id] == args.size() && profile == nullptr;
  const Value result = is_plain ? run_inline(static_cast<Op>(id), args) : call_primitive(id, args);
  if (failed()) blame(id);
  return result;
}

Value Machine::run(Op op, Arguments args) { return run_inline(op, args); }

// An operation that calls a function is a level of nesting too.
Value Machine::call(Value function, Arguments args) {
  ++call_depth_;
  const Value result = call_inline(function, args);
  --call_depth_;
  return result;
}

Value Machine::run_kernel(Op op, Arguments args) {
  const std::optional<Value> answer = shortcuts->answer(*this, op, args);
  return answer ? *answer : kDefinitions[id_of(op)](*this, args);
}

void Machine::blame(PrimitiveId id) {
  if (failure_.primitive == kNoPrimitive && !primitives()[id].hidden) failure_.primitive = id;
}

Value Machine::call_primitive(PrimitiveId id, Arguments args) {
  const Primitive& callee = primitives()[id];
  const auto invoke = [&] {
    if (!require(callee.accepts(args.size()), Reason::kArity)) return Value();
    return id < id_of(Op::kEnd) ? run(static_cast<Op>(id), args) : run_body(callee, args);
  };
  return callee.hidden ? invoke() : timed(id, true, invoke);
}

Value Machine::call_closure(Value closure, Arguments args) {
  if (!require(static_cast<int>(args.size()) == closure.closure_arity(), Reason::kArity)) return {};
  const Arguments parts = closure.items();
  Slots<kMaxArity> slots;
  std::array<Value, kMaxArity>& given = slots.values;
  std::size_t count = args.size() + 1;
  switch (closure.closure_kind()) {
    case Closure::kCompose:
      given[0] = call_inline(parts[1], args);
      count = 1;
      break;
    case Closure::kFork:
      given[0] = call_inline(parts[1], args);
      given[1] = call_inline(parts[2], args);
      break;
    case Closure::kLeftBound:
      given[0] = parts[1];
      for (std::size_t n = 0; n < args.size(); ++n) given[n + 1] = args[n];
      break;
    case Closure::kRightBound:
      for (std::size_t n = 0; n < args.size(); ++n) given[n] = args[n];
      given[args.size()] = parts[1];
      break;
    default:
      given[0] = args[0];
      count = 1;
      for (std::int64_t n = 1; n < parts[1].number() && !failed(); ++n) {
        given[0] = call(parts[0], given[0]);
      }
  }
  return call_inline(parts[0], {given.data(), count});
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
      slots.values[id] = node.kind == NodeKind::kOperation ? run_inline(node.op, given)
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
