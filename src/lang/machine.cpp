#include "lang/machine.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <string_view>
#include <utility>

#include "lang/primitives.hpp"
#include "lang/set_order.hpp"

namespace arcbatt::lang {
namespace {

constexpr std::uint64_t kTickWork = 1 << 20;
constexpr std::uint64_t kHugeWork = std::uint64_t{1} << 62;  // Sums with it cannot wrap.

using Definition = Value (*)(Machine&, Arguments);
constexpr std::array<Definition, id_of(Op::kEnd)> kDefinitions = {
    nullptr,
#define OP(name, cost, origin, signature, help) plain::name,
#include "lang/operations.def"
#undef OP
};

constexpr std::array<std::uint8_t, id_of(Op::kEnd)> kArities = {
    0,
#define OP(name, cost, origin, signature, help) \
  static_cast<std::uint8_t>(std::ranges::count(std::string_view(signature), ':')),
#include "lang/operations.def"
#undef OP
};

/// Operations that weigh one argument against another cost the product of their sizes. It is
/// charged here, so that a shortcut costs the same as the plain definition.
[[gnu::always_inline]] inline std::uint64_t weighing_work(Op op, std::uint64_t a, std::uint64_t b) {
  if (op == Op::kManhattan || op == Op::kGravitate) return std::min(a * b, kHugeWork);
  return op == Op::kOccurrences ? a * b / 4 : 0;
}

/// Room for values that are written before they are read, without the cost of clearing it.
template <std::size_t Size>
union Slots {
  Slots() {}  // NOLINT(modernize-use-equals-default): a defaulted one would be deleted.
  std::array<Value, Size> values;
};

}  // namespace

void Machine::start(Language language, const Limits& budget) {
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

bool Machine::try_charge(const Limits& cost) {
  if (spent_.work + cost.work > budget_.work || spent_.memory + cost.memory > budget_.memory) {
    return false;
  }
  spent_.work += cost.work;
  spent_.memory += cost.memory;
  return true;
}

// Closures call small operations by the million, so the way to a core operation is all inline, and
// is compiled for each number of arguments that is known.
template <std::size_t kCount>
[[gnu::always_inline]] inline Value Machine::run_inline(Op op, std::span<const Value, kCount> args,
                                                        std::uint64_t work) {
  const Cost cost = kCosts[id_of(op)];
  if (watches_order && op >= Op::kFirst && (cost != Cost::kFlat || args[0].is_set()) &&
      reads_order(op, args)) {
    return fail(Reason::kSetOrder);
  }
  if (cost == Cost::kFlat) return charge(work) ? kDefinitions[id_of(op)](*this, args) : Value();
  if (args.size() == 2) {
    const std::uint64_t a = args.front().weight();
    const std::uint64_t b = args.back().weight();
    work += a + b + weighing_work(op, a, b);
  } else {
    for (const Value argument : args) work += argument.weight();
  }
  if (!charge(work)) return {};
  const Value result = cost == Cost::kKernel && shortcuts != nullptr
                           ? run_kernel(op, args)
                           : kDefinitions[id_of(op)](*this, args);
  if (result.size() != 0 && !failed()) charge(result.weight());
  return result;
}

template <std::size_t kCount>
[[gnu::always_inline]] inline Value Machine::call_inline(Value function,
                                                         std::span<const Value, kCount> args) {
  if (!require(function.is_function(), Reason::kNotFunction)) return {};
  if (function.closure_kind() != Closure::kPrimitive) return call_closure(function, args);
  const PrimitiveId id = function.primitive_id();
  const bool is_plain = id < id_of(Op::kEnd) && kArities[id] == args.size() && profile == nullptr;
  const Value result =
      is_plain ? run_inline(static_cast<Op>(id), args, 2 * kCallWork) : call_primitive(id, args);
  if (failed()) blame(id);
  return result;
}

Value Machine::run(Op op, Arguments args) { return run_inline(op, args, kCallWork); }

Value Machine::run(Op op, Value a) {
  return run_inline(op, std::span<const Value, 1>(&a, 1), kCallWork);
}

Value Machine::run(Op op, Value a, Value b) {
  const std::array both{a, b};
  return run_inline(op, std::span(both), kCallWork);
}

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
    if (!charge(kCallWork) || !require(callee.accepts(args.size()), Reason::kArity)) return Value();
    return id < id_of(Op::kEnd) ? run(static_cast<Op>(id), args) : run_body(callee, args);
  };
  return callee.hidden ? invoke() : timed(id, true, invoke);
}

Value Machine::call_closure(Value closure, Arguments args) {
  if (!charge(kCallWork) || !require(call_depth_ < kMaxNesting, Reason::kNestingLimit) ||
      !require(static_cast<int>(args.size()) == closure.closure_arity(), Reason::kArity)) {
    return {};
  }
  ++call_depth_;
  const Arguments parts = closure.items();
  const Closure kind = closure.closure_kind();
  Value result;
  if (kind == Closure::kCompose) {
    const std::array inner{call_inline(parts[1], args.first<1>())};
    result = call_inline(parts[0], std::span(inner));
  } else if (kind < Closure::kPower && args.size() == 1) {
    const bool forks = kind == Closure::kFork;
    const std::array both{forks                         ? call_inline(parts[1], args.first<1>())
                          : kind == Closure::kLeftBound ? parts[1]
                                                        : args[0],
                          forks                         ? call_inline(parts[2], args.first<1>())
                          : kind == Closure::kLeftBound ? args[0]
                                                        : parts[1]};
    result = call_inline(parts[0], std::span(both));
  } else {
    result = call_rare_closure(closure, args);
  }
  --call_depth_;
  return result;
}

Value Machine::call_rare_closure(Value closure, Arguments args) {
  const Arguments parts = closure.items();
  if (closure.closure_kind() == Closure::kScript) return call_script(parts[0].number(), args);
  if (closure.closure_kind() == Closure::kPower) {
    Value value = args[0];
    for (std::int64_t n = 0; n < parts[1].number() && !failed(); ++n) value = call(parts[0], value);
    return value;
  }
  const bool on_left = closure.closure_kind() == Closure::kLeftBound;
  std::array<Value, kMaxArity> given;
  given[on_left ? 0 : args.size()] = parts[1];
  std::ranges::copy(args, given.begin() + (on_left ? 1 : 0));
  return call(parts[0], {given.data(), args.size() + 1});
}

Value Machine::run_body(const Primitive& primitive, Arguments args) {
  Slots<kMaxBodyNodes> slots;
  Slots<kMaxBodyOperands> operands;
  const Graph& body = primitive.body;
  NodeId id = 0;
  for (; id < args.size(); ++id) slots.values[id] = args[id];
  for (const std::size_t end = body.size(); id < end; ++id) {
    const Node& node = body[id];
    if (node.kind == NodeKind::kConstant) {
      slots.values[id] = node.constant;
    } else if (node.kind == NodeKind::kParameter) {
      slots.values[id] = primitive.last_default;
    } else {
      std::size_t count = 0;
      for (const NodeId operand : body.operands(node)) {
        operands.values[count++] = slots.values[operand];
      }
      const Arguments given(operands.values.data(), count);
      slots.values[id] = node.kind == NodeKind::kOperation ? run_inline(node.op, given, kCallWork)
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

}  // namespace arcbatt::lang
