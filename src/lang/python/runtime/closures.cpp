// The functions that `compose`, `fork`, `lbind` and their kin make. Solvers call them by the
// million.

#include <algorithm>
#include <memory>
#include <utility>

#include "lang/python/natives/natives.hpp"
#include "lang/python/natives/table.hpp"
#include "lang/python/runtime/calls.hpp"
#include "lang/python/runtime/code.hpp"
#include "lang/python/runtime/containers.hpp"

namespace arcbatt::lang::python {
namespace {

/// A call that need not be made again.
struct KnownCall {
  std::int64_t argument = 0;
  std::uint32_t form = 0;  ///< The rest of the argument. 0 in a free slot.
  std::uint32_t work = 0;
  Value result;
};

/// A straight-line solver has no variables, so it asks again what another would have kept. A
/// closure starts to remember its calls when its first argument comes back. This lies before its
/// parts.
struct Memo {
  enum class State : std::uint8_t { kOff, kUncalled, kWatching, kRemembering };

  union {
    std::int64_t first_argument = 0;
    KnownCall* table;
  };
  std::uint16_t slots = 0;
  std::uint16_t count = 0;
  State state = State::kOff;
};
static_assert(sizeof(Memo) == sizeof(Value));

/// A cheaper call is as quick to make as to find.
constexpr std::uint64_t kLeastKnownWork = 5 * kCallWork;
constexpr std::size_t kMostSlots = 1 << 13;
constexpr std::size_t kMostKnownBytes = 4 << 20;

Memo& memo_of(Value closure) { return closure.data<Memo>()[-1]; }

/// The call's slot, or the free one that it would take.
KnownCall& slot_of(const Memo& memo, std::int64_t argument, std::uint32_t form) {
  for (std::size_t at = (static_cast<std::uint64_t>(argument) + form) * 0x9e3779b97f4a7c15U >> 48;;
       ++at) {
    KnownCall& slot = memo.table[at & (memo.slots - 1U)];
    if (slot.form == 0 || (slot.argument == argument && slot.form == form)) return slot;
  }
}

void remember(Vm& vm, Memo& memo, const KnownCall& call) {
  if (4 * memo.count >= 3 * memo.slots) {
    if (memo.slots == kMostSlots || vm.known_calls.used() > kMostKnownBytes) return;
    const std::span<const KnownCall> old(memo.slots == 0 ? nullptr : memo.table, memo.slots);
    memo.slots = memo.slots == 0 ? 32 : 4 * memo.slots;
    memo.table = static_cast<KnownCall*>(vm.known_calls.allocate(memo.slots * sizeof(KnownCall)));
    std::uninitialized_default_construct_n(memo.table, memo.slots);
    for (const KnownCall& known : old) {
      if (known.form != 0) slot_of(memo, known.argument, known.form) = known;
    }
  }
  slot_of(memo, call.argument, call.form) = call;
  ++memo.count;
}

bool is_unary_closure(Value function) {
  if (!function.is(Tag::kBound)) return false;
  const auto binder = static_cast<Binder>(function.extra());
  if (binder == Binder::kLeft || binder == Binder::kRight) return function.parts()[2].number() == 1;
  return binder < Binder::kMethod;
}

Value run_closure(Vm& vm, Value closure, Value value);
Value recall_closure(Vm& vm, Value closure, Value value);

[[gnu::always_inline]] inline Value call_closure(Vm& vm, Value closure, Value value) {
  Memo& memo = memo_of(closure);
  // These are the same just if their words are.
  const bool is_key = value.is(Tag::kInt, Tag::kCell) || value.is(Tag::kFrozenset);
  if (memo.state == Memo::State::kOff || !is_key) return run_closure(vm, closure, value);
  if (memo.state == Memo::State::kUncalled) {
    memo.first_argument = value.number();
    memo.state = Memo::State::kWatching;
  } else if (memo.state == Memo::State::kRemembering || memo.first_argument == value.number()) {
    return recall_closure(vm, closure, value);
  }
  return run_closure(vm, closure, value);
}

template <std::size_t kCount>
[[gnu::always_inline]] inline Value call_quickly(Vm& vm, Value function,
                                                 const std::array<Value, kCount>& args) {
  if (kCount == 1 && is_unary_closure(function)) return call_closure(vm, function, args[0]);
  if (!function.is(Tag::kPrimitive) || vm.direct_routes[function.extra()].arity != kCount) {
    return call(vm, function, Values(args));
  }
  const PrimitiveId id = function.extra();
  const PrimitiveId outer = std::exchange(vm.primitive, id);
  vm.charge(kCallWork);
  const bool takes_end = kCount == 1 && (id == id_of(Op::kFirst) || id == id_of(Op::kLast)) &&
                         args[0].is_tuple() && args[0].size() != 0;
  const Value result = takes_end ? args[0][id == id_of(Op::kFirst) ? 0 : args[0].size() - 1]
                                 : vm.direct_routes[id].run(vm, {args});
  vm.primitive = outer;
  return result;
}

Value run_closure(Vm& vm, Value closure, Value value) {
  const Nesting nesting(vm);
  vm.charge(kCallWork);
  const Values parts = closure.parts();
  const auto binder = static_cast<Binder>(closure.extra());
  if (binder == Binder::kChain) {
    for (std::size_t n = parts.size(); n-- > 0;) value = call_quickly<1>(vm, parts[n], {value});
    return value;
  }
  if (binder == Binder::kFork) {
    const Value first = call_quickly<1>(vm, parts[1], {value});
    return call_quickly<2>(vm, parts[0], {first, call_quickly<1>(vm, parts[2], {value})});
  }
  if (binder == Binder::kLeft) return call_quickly<2>(vm, parts[0], {parts[1], value});
  if (binder == Binder::kRight) return call_quickly<2>(vm, parts[0], {value, parts[1]});
  if (binder == Binder::kMatcher) {
    return Value::boolean(equal(vm, call_quickly<1>(vm, parts[0], {value}), parts[1]));
  }
  for (std::int64_t n = 0; n < parts[1].number(); ++n)
    value = call_quickly<1>(vm, parts[0], {value});
  return value;
}

/// A call that is found is charged the work that it took before.
Value recall_closure(Vm& vm, Value closure, Value value) {
  Memo& memo = memo_of(closure);
  memo.state = Memo::State::kRemembering;
  const std::uint32_t form =
      std::uint32_t{value.extra()} << 8 | static_cast<std::uint8_t>(value.tag());
  const std::uint64_t before = vm.machine.spent().work;
  if (memo.slots != 0) {
    const KnownCall& known = slot_of(memo, value.number(), form);
    // Only the real call can say where the budget ends.
    if (known.form != 0 && before + known.work <= vm.machine.budget().work) {
      vm.charge(known.work);
      return known.result;
    }
  }
  const std::uint64_t sets = vm.sets_made;
  const Value result = run_closure(vm, closure, value);
  const std::uint64_t work = vm.machine.spent().work - before;
  // Python combines a set with itself in another order than with a copy.
  if (vm.sets_made != sets || work < kLeastKnownWork || work >> 32 != 0) {
    memo.state = Memo::State::kOff;
    return result;
  }
  remember(vm, memo, {value.number(), form, static_cast<std::uint32_t>(work), result});
  // A closure that is kept will be called again.
  if (result.is(Tag::kBound) && memo_of(result).state == Memo::State::kUncalled) {
    memo_of(result).state = Memo::State::kRemembering;
  }
  return result;
}

/// Calls `function` with one more argument, before the others or after them.
Value call_with(Vm& vm, Value function, Value more, bool is_first, Values args, Values names) {
  const std::span<Value> all(vm.allocate<Value>(args.size() + 1), args.size() + 1);
  std::ranges::copy(args, all.begin() + (is_first ? 1 : 0));
  (is_first ? all.front() : all.back()) = more;
  const Value result = call(vm, function, all, names);
  vm.release(all.data(), all.size());
  return result;
}

}  // namespace

Value call(Vm& vm, Value function, Value argument) {
  return call_quickly<1>(vm, function, {argument});
}

Value call_bound(Vm& vm, Value function, Values args, Values names) {
  if (args.size() == 1 && names.empty() && is_unary_closure(function)) {
    return call_closure(vm, function, args[0]);
  }
  const Nesting nesting(vm);
  vm.charge(kCallWork);
  const Values parts = function.parts();
  const auto binder = static_cast<Binder>(function.extra());
  if (binder == Binder::kMethod) return call_with(vm, parts[0], parts[1], true, args, names);
  require(names.empty() && std::cmp_equal(args.size(), arity_of(function)), Reason::kArity);
  if (binder == Binder::kPlain) return call_lowered(vm, parts[0].as<Plain>(), args);
  return call_with(vm, parts[0], parts[1], binder == Binder::kLeft, args, {});
}

Value bound(Vm& vm, Binder binder, std::initializer_list<Value> parts) {
  Value* const stored = vm.allocate<Value>(1 + parts.size()) + 1;
  Memo& memo = *new (stored - 1) Memo;
  if (vm.script->is_straight_line) memo.state = Memo::State::kUncalled;
  Value* next = stored;
  for (const Value part : parts) *next++ = part;
  return Value::of(Tag::kBound, stored, parts.size(), static_cast<int>(binder));
}

}  // namespace arcbatt::lang::python
