#include "lang/unary_function.hpp"

#include <algorithm>
#include <utility>

#include "lang/primitives.hpp"

namespace arcbatt::lang {
namespace {

/// Laying a function out costs about as much as calling it this often.
constexpr std::size_t kLeastItems = 16;
/// It bounds the slots, and the nesting that an item is spared.
constexpr std::uint64_t kMostCalls = 64;
constexpr std::size_t kMostSlots = 128;

/// As `tuple[position]`, without a call for the forms that closures mostly take apart.
Value item_of_tuple(Value tuple, std::size_t position) {
  if (tuple.kind() == Kind::kPair) return Value::integer(position == 0 ? tuple.i() : tuple.j());
  if (tuple.kind() != Kind::kCell) return tuple[position];
  return position == 0 ? Value::integer(tuple.colour()) : Value::pair(tuple.i(), tuple.j());
}

bool takes_function(const Primitive& primitive) {
  return std::ranges::count(primitive.parameters, "Callable", &Parameter::annotation) != 0;
}

}  // namespace

UnaryFunction::UnaryFunction(Machine& machine, Value function, std::size_t items)
    : machine_(machine), function_(function) {
  if (items < kLeastItems || machine.profile != nullptr || !machine.can_nest(3 * kMostCalls))
    return;
  add_slot({});
  if (const std::optional<Slot> result = lay_out_call(function, {0})) {
    result_ = *result;
  } else {
    slots_.clear();
  }
}

UnaryFunction::Slot UnaryFunction::add_slot(Value value) {
  slots_.push_back(value);
  return static_cast<Slot>(slots_.size() - 1);
}

std::optional<UnaryFunction::Slot> UnaryFunction::lay_out_call(Value function,
                                                               const Operands& args) {
  skipped_work_ += kCallWork;
  if (!function.is_function() || std::cmp_not_equal(args.size(), arity_of(function)) ||
      skipped_work_ > kMostCalls * kCallWork || slots_.size() > kMostSlots) {
    return std::nullopt;
  }
  const Arguments parts = function.items();
  Operands given;
  switch (function.closure_kind()) {
    case Closure::kPrimitive: {
      const PrimitiveId id = function.primitive_id();
      return id < id_of(Op::kEnd) ? lay_out(static_cast<Op>(id), args)
                                  : lay_out_body(primitives()[id], args);
    }
    case Closure::kScript: return std::nullopt;
    case Closure::kPower: {
      std::optional<Slot> value = args[0];
      for (std::int64_t n = 0; n < parts[1].number() && value; ++n) {
        value = lay_out_call(parts[0], {*value});
      }
      return value;
    }
    case Closure::kLeftBound:
    case Closure::kRightBound:
      given = args;
      given.insert(function.closure_kind() == Closure::kLeftBound ? given.begin() : given.end(),
                   add_slot(parts[1]));
      break;
    default:
      for (const Value inner : parts.subspan(1)) {
        const std::optional<Slot> result = lay_out_call(inner, args);
        if (!result) return std::nullopt;
        given.push_back(*result);
      }
  }
  return lay_out_call(parts[0], given);
}

std::optional<UnaryFunction::Slot> UnaryFunction::lay_out_body(const Primitive& primitive,
                                                               Operands known) {
  while (known.size() < primitive.body.size()) {
    const Node& node = primitive.body[static_cast<NodeId>(known.size())];
    Operands args;
    for (const NodeId operand : primitive.body.operands(node)) args.push_back(known[operand]);
    // The slot of a value that is not yet computed holds None, which is no function.
    const std::optional<Slot> result =
        node.kind == NodeKind::kConstant ? add_slot(node.constant)
        : node.kind == NodeKind::kOperation
            ? lay_out(node.op, args)
            : lay_out_call(slots_[args[0]], {args.begin() + 1, args.end()});
    if (!result || slots_.size() > kMostSlots) return std::nullopt;
    known.push_back(*result);
  }
  return known[primitive.result];
}

std::optional<UnaryFunction::Slot> UnaryFunction::lay_out(Op op, const Operands& args) {
  // An item that fails is done twice, which loops within loops would multiply.
  if (takes_function(primitives()[id_of(op)])) return std::nullopt;
  Step step{op, 0, static_cast<std::uint8_t>(args.size()), {}};
  std::ranges::copy(args, step.operands.begin());
  for (const Step& earlier : steps_) {
    if ((op == Op::kFirst || op == Op::kLast) && earlier.op == op &&
        earlier.operands == step.operands) {
      skipped_work_ += kCallWork;
      return earlier.result;
    }
  }
  step.result = add_slot({});
  steps_.push_back(step);
  return step.result;
}

Value UnaryFunction::run(Value item) {
  if (machine_.failed()) return {};
  const Limits before = machine_.spent();
  Value* const slots = slots_.data();
  slots[0] = item;
  std::uint64_t work = skipped_work_;
  for (const Step& step : steps_) {
    const Value a = slots[step.operands[0]];
    const std::size_t position = step.op == Op::kFirst  ? 0
                                 : step.op == Op::kLast ? a.size() - 1
                                 : step.op == Op::kItem ? slots[step.operands[1]].number()
                                                        : a.size();
    if (position < a.size() && a.is_tuple()) {
      slots[step.result] = item_of_tuple(a, position);
      work += kCallWork;
    } else if (step.count == 1) {
      slots[step.result] = machine_.run(step.op, a);
    } else if (step.count == 2) {
      slots[step.result] = machine_.run(step.op, a, slots[step.operands[1]]);
    } else {
      std::array<Value, kMaxBodyOperands> args;
      for (std::size_t n = 0; n < step.count; ++n) args[n] = slots[step.operands[n]];
      slots[step.result] = machine_.run(step.op, Arguments(args.data(), step.count));
    }
    if (machine_.failed()) break;
  }
  if (machine_.charge(work) || machine_.failure().reason == Reason::kDeadline)
    return slots[result_];
  // Only the real calls can say which of them fails first, and what it had cost by then.
  machine_.take_back(before);
  return machine_.call(function_, item);
}

}  // namespace arcbatt::lang
