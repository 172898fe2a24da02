// The loop that runs instructions.

#include <algorithm>
#include <utility>

#include "lang/python/natives/natives.hpp"
#include "lang/python/runtime/calls.hpp"
#include "lang/python/runtime/code.hpp"
#include "lang/python/runtime/sets.hpp"

namespace arcbatt::lang::python {
namespace {

/// Unwinding the C++ stack is slow.
constexpr std::uint64_t kCatchWork = 8000;

/// A frame's operands.
struct Operands {
  Value* registers;
  const Value* constants;

  Value operator()(std::int32_t operand) const {
    return *(operand < 0 ? constants + ~operand : registers + operand);
  }
  Value& operator[](std::int32_t n) const { return registers[n]; }
  [[nodiscard]] std::span<Value> from(std::int32_t first, std::size_t count) const {
    return {registers + first, count};
  }
};

[[gnu::always_inline]] inline Value bound_value(Value value) {
  require(value.is_given(), Reason::kNameError);
  return value;
}

[[noreturn]] void raise_unbound() {
  throw Raised{{Reason::kNameError}, find_native("UnboundLocalError").value_or(Value()).extra()};
}

[[gnu::always_inline]] inline Value sum(Vm& vm, const Instruction& step, Value a, Value b) {
  std::int64_t result = 0;
  if (a.is_integer() && b.is_integer() &&
      !(step.opcode == Opcode::kAdd ? __builtin_add_overflow(a.number(), b.number(), &result)
                                    : __builtin_sub_overflow(a.number(), b.number(), &result))) {
    return Value::integer(result);
  }
  return binary(vm, Operator(step.variant & 0xff), a, b, step.variant >= kInPlace);
}

[[gnu::always_inline]] inline bool compared(Vm& vm, Relation relation, Value a, Value b) {
  if (!a.is_integer() || !b.is_integer() || relation > Relation::kGreaterEqual) {
    return related(vm, relation, a, b);
  }
  // Three bits for each relation: whether it holds for less, for equal and for greater.
  constexpr unsigned kHolds = 0b110'100'011'001'101'010;
  const int outcome = (a.number() >= b.number() ? 1 : 0) + (a.number() > b.number() ? 1 : 0);
  return (kHolds >> (3 * static_cast<int>(relation) + outcome) & 1) != 0;
}

[[gnu::always_inline]] inline Value subscript(Vm& vm, Value container, Value key) {
  if (key.is(Tag::kInt)) {
    const auto n = static_cast<std::size_t>(key.number());
    if (container.is_tuple() && n < container.size()) return container[n];
    if (container.is(Tag::kList) && n < container.as<List>().size)
      return container.as<List>().items[n];
  }
  return item_of(vm, container, key);
}

[[gnu::always_inline]] inline void unpack_into(Vm& vm, const Instruction& step, Operands r) {
  const Value whole = r(step.b);
  if (step.c == 2 && step.variant == 0 && whole.is_tuple() && whole.size() == 2) {
    r[step.a] = whole[0];
    r[step.a + 1] = whole[1];
  } else {
    unpack(vm, whole, r.from(step.a, step.c), step.variant);
  }
}

[[gnu::always_inline]] inline bool next_into(Vm& vm, const Instruction& step, Operands r) {
  const Value source = r[step.b];
  if (source.is(Tag::kIterator) && source.as<Iterator>().kind == Iterator::Kind::kGenerator) {
    return resume(vm, source.as<Iterator>().extra.as<Frame>(), r[step.a], true);
  }
  auto at = static_cast<std::uint64_t>(r[step.b + 1].number());
  const bool has_item = advance(vm, source, at, r[step.a]);
  r[step.b + 1] = Value::integer(at);
  return has_item;
}

/// CPython folds the constants into a frozen set, and builds that again when it stores it.
Value literal_set(Vm& vm, Value constants, Tag tag) {
  Set& folded = set_of(vm, constants);
  Set& stored = new_set(vm);
  for_each(vm, value_of(folded), [&](Value member) { add(vm, stored, member); });
  discard(vm, folded);
  return value_of(tag == Tag::kSet ? copied(vm, stored) : stored, tag);
}

Value call_spread(Vm& vm, Value function, List& args, Value keywords) {
  List& names = list_of(vm, keywords);
  for (const Value name : names.all()) require(name.is(Tag::kStr));
  extend(vm, args, view_of(keywords.as<Dict>(), View::kValues));
  const Value result = call(vm, function, args.all(), names.all());
  discard(vm, names);
  discard(vm, args);
  return result;
}

[[noreturn]] void raise_value(Vm& vm, Value error, bool is_assertion) {
  if (is_assertion) throw Raised{{Reason::kAssertionError}, 0, error};
  if (error.is(Tag::kErrorClass)) error = call(vm, error, Values());
  require(error.is(Tag::kError));
  throw Raised(error.as<Raised>());
}

/// The instructions that are too rare, or too slow anyway, to be in the loop itself.
void execute_rare(Vm& vm, Frame& frame, const Instruction& step, Operands r) {
  const auto code = [&]() -> const Code& { return vm.script->codes[step.b]; };
  Value& result = r[step.a > 0 && step.opcode != Opcode::kStoreGlobal ? step.a : 0];
  switch (step.opcode) {
    case Opcode::kNewBox: result = Value::of(Tag::kBox, &vm.make(result)); break;
    case Opcode::kStoreGlobal: vm.globals[step.a] = r(step.b); break;
    case Opcode::kUnary: result = unary(Sign(step.variant), r(step.b)); break;
    case Opcode::kTuple: result = tuple_of(vm, r.from(step.b, step.c)); break;
    case Opcode::kList: result = value_of(list_of(vm, r.from(step.b, step.c))); break;
    case Opcode::kSlice: result = Value::of(Tag::kSlice, &r[step.b], step.c); break;
    case Opcode::kEmpty:
      result = Tag(step.variant) == Tag::kSet ? value_of(new_set(vm), Tag::kSet)
                                              : value_of(vm.make<Dict>());
      break;
    case Opcode::kLiteral: result = literal_set(vm, r(step.b), Tag(step.variant)); break;
    case Opcode::kExtend:
      if (result.is_list()) return extend(vm, result.as<List>(), r(step.b));
      if (result.is_set()) return update(vm, result.as<Set>(), r(step.b));
      require(r(step.b).is(Tag::kDict));
      return update(vm, result.as<Dict>(), r(step.b));
    case Opcode::kFreeze: result = freeze(vm, r(step.b).as<List>()); break;
    case Opcode::kDeleteItem: return delete_item(vm, r(step.a), r(step.b));
    case Opcode::kCallKeywords:
      result = call_directly(vm, r(step.b), r.from(step.c, step.variant),
                             r[step.c + step.variant].parts());
      break;
    case Opcode::kCallSpread:
      result = call_spread(vm, r(step.b), r[step.c].as<List>(), r[step.c + 1]);
      break;
    case Opcode::kAttribute: result = attribute_of(vm, r(step.b), r(step.c).text()); break;
    case Opcode::kFunction: result = function_of(vm, code(), r.registers, &r[step.c]); break;
    case Opcode::kGenerator: result = generator_of(vm, code(), r.registers, r(step.c)); break;
    case Opcode::kRelease: return release_generator(vm, std::exchange(result, Value()));
    case Opcode::kRaise: raise_value(vm, r(step.a), step.variant != 0);
    case Opcode::kHandler: frame.handler = step.c; break;
    case Opcode::kCaught:
      result = Value::of(Tag::kError, &vm.make(vm.raised.value_or(Raised())));
      break;
    case Opcode::kMatches: result = Value::boolean(is_instance(vm, r(step.b), r(step.c))); break;
    case Opcode::kFormat: {
      const Value shown =
          step.variant == 0 ? r(step.b) : string_of(vm, text_of(vm, r(step.b), true));
      result = string_of(vm, formatted(vm, shown, r(step.c).text()));
      break;
    }
    case Opcode::kTrace: return vm.observer(r(step.b).text(), r(step.c).text(), r(step.a));
    default: raise(Reason(step.variant));
  }
}

Value execute_steps(Vm& vm, Frame& frame) {
  const Operands r{frame.registers(), vm.script->constants.data()};
  const Instruction* const first = frame.code->instructions.data();
  const Instruction* next = frame.next;
  for (std::uint64_t work = kStepWork;; work += kStepWork) {
    const Instruction& step = *next;
    frame.next = ++next;
    switch (step.opcode) {
      case Opcode::kMove: r[step.a] = r(step.b); break;
      case Opcode::kCheck:
        if (!r[step.a].is_given()) raise_unbound();
        break;
      case Opcode::kLoadBox: r[step.a] = bound_value(r[step.b].as<Value>()); break;
      case Opcode::kStoreBox: r[step.a].as<Value>() = r(step.b); break;
      case Opcode::kLoadGlobal: r[step.a] = bound_value(vm.globals[step.b]); break;
      case Opcode::kAdd:
      case Opcode::kSubtract: r[step.a] = sum(vm, step, r(step.b), r(step.c)); break;
      case Opcode::kBinary:
        r[step.a] = binary(vm, Operator(step.variant & 0xff), r(step.b), r(step.c),
                           step.variant >= kInPlace);
        break;
      case Opcode::kCompare:
        r[step.a] = Value::boolean(compared(vm, Relation(step.variant), r(step.b), r(step.c)));
        break;
      case Opcode::kJumpIf:
        if (is_true(r(step.a)) == (step.variant != 0)) next = first + step.c;
        break;
      case Opcode::kJumpCompare:
        if (compared(vm, Relation(step.variant & 0xff), r(step.a), r(step.b)) ==
            (step.variant < kOpposite)) {
          next = first + step.c;
        }
        break;
      case Opcode::kLoop:
        vm.charge(std::exchange(work, 0));
        if (vm.wants_collection() && frame.can_collect) collect(vm);
        [[fallthrough]];
      case Opcode::kJump: next = first + step.c; break;
      case Opcode::kOpen: {
        const Cursor cursor = open(vm, r(step.b));
        r[step.a] = cursor.source;
        r[step.a + 1] = Value::integer(cursor.at);
        break;
      }
      case Opcode::kNext:
        if (!next_into(vm, step, r)) next = first + step.c;
        break;
      case Opcode::kPair: r[step.a] = pair_of(vm, r(step.b), r(step.c)); break;
      case Opcode::kAppend:
        if (r[step.a].is_list()) {
          append(vm, r[step.a].as<List>(), r(step.b));
        } else {
          add(vm, r[step.a].as<Set>(), r(step.b));
        }
        break;
      case Opcode::kItem: r[step.a] = subscript(vm, r(step.b), r(step.c)); break;
      case Opcode::kSetItem: set_item(vm, r(step.a), r(step.b), r(step.c)); break;
      case Opcode::kUnpack: unpack_into(vm, step, r); break;
      case Opcode::kCall:
        r[step.a] = call_directly(vm, r(step.b), r.from(step.c, step.variant));
        break;
      case Opcode::kMethod: r[step.a] = method_of(r(step.b), step.c); break;
      case Opcode::kReturn:
      case Opcode::kYield:
        vm.charge(work);
        if (step.opcode == Opcode::kReturn) frame.next = nullptr;
        return r(step.a);
      default: execute_rare(vm, frame, step, r);
    }
  }
}

/// A limit of ours is no exception of Python's.
bool can_be_caught(Reason reason) {
  return !is_limit(reason) && reason != Reason::kUnsupported && reason != Reason::kOverflow;
}

}  // namespace

Value execute(Vm& vm, Frame& frame) {
  if (!frame.code->has_handlers) return execute_steps(vm, frame);
  for (const int calls = vm.calls;;) {
    try {
      return execute_steps(vm, frame);
    } catch (Raised& raised) {
      if (frame.handler == 0 || !can_be_caught(raised.failure.reason)) throw;
      vm.locate(raised.failure);
      vm.raised = raised;
    }
    const int unwound = vm.calls - calls;
    vm.frame = &frame;
    vm.calls = calls;
    vm.primitive = kNoPrimitive;
    vm.charge(kCatchWork * (1 + unwound) + frame.code->instructions.size());
    frame.next = frame.code->instructions.data() + frame.handler;
  }
}

}  // namespace arcbatt::lang::python
