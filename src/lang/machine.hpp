#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "lang/arena.hpp"
#include "lang/failure.hpp"
#include "lang/language.hpp"
#include "lang/limits.hpp"
#include "lang/operations.hpp"
#include "lang/value.hpp"

namespace arcbatt::lang {

struct Primitive;

/// The work that every call costs, before the weights of a bulk operation.
constexpr std::uint64_t kCallWork = 16;
/// How deeply values, and calls, may nest. It keeps the C++ stack small.
constexpr int kMaxNesting = 1000;

/// No container may hold more items, nor a grid more cells, than this or a 64th of the memory
/// limit, whichever is larger. It keeps the scratch space of operations within about that limit.
constexpr std::uint64_t kMostItems = 1 << 20;

/// Faster sources for the operations whose cost is `Cost::kKernel`.
class Shortcuts {
 public:
  Shortcuts() = default;
  virtual ~Shortcuts() = default;
  Shortcuts(const Shortcuts&) = delete;
  Shortcuts& operator=(const Shortcuts&) = delete;

  /// The plain definition's value, made with the same allocations, or nothing to let that run.
  virtual std::optional<Value> answer(Machine& machine, Op op, Arguments args) = 0;
};

/// Calls and time of a primitive, without the time of the functions that it was handed.
struct PrimitiveTime {
  std::uint64_t calls = 0;
  std::uint64_t nanoseconds = 0;
};

/// Runs operations and function values within a budget. The first failure sticks: whatever runs
/// on after it is harmless, and its result is dropped.
class Machine {
 public:
  /// Starts an evaluation. Values made earlier stay valid until the arena is cleared.
  void start(Language language, const Limits& budget);

  Value run(Op op, Arguments args);
  Value run(Op op, Value a);
  Value run(Op op, Value a, Value b);
  Value call(Value function, Arguments args);
  Value call(Value function, Value argument) { return call(function, {&argument, 1}); }

  [[nodiscard]] Language language() const { return language_; }
  [[nodiscard]] bool in_dialect() const { return language_ == Language::kDialect; }

  Value fail(Reason reason) {
    if (!failed()) failure_.reason = reason;
    return {};
  }
  [[nodiscard]] bool failed() const { return failure_.reason != Reason::kNone; }
  /// Its primitive is the innermost that was called as a value, if any was.
  [[nodiscard]] Failure failure() const { return failure_; }
  /// Fails unless `holds`, and returns whether all is still well.
  bool require(bool holds, Reason reason) {
    if (!holds) fail(reason);
    return !failed();
  }
  std::int64_t integer(Value value) {
    return require(value.is_integer(), Reason::kNotInteger) ? value.number() : 0;
  }
  /// `value` if it is a container, else an empty one.
  Value container(Value value) {
    return require(value.is_container(), Reason::kNotContainer) ? value : Value::empty_tuple();
  }
  Value tuple(Value value) {
    return require(value.is_tuple(), Reason::kNotTuple) ? value : Value::empty_tuple();
  }

  /// Charges work, and returns whether all is still well.
  bool charge(std::uint64_t work) {
    spent_.work += work;
    if (spent_.work > next_stop_) stop();
    return !failed();
  }
  /// Charges for sorting `items`, or for as many searches among them.
  template <class Items>
  bool charge_sorting(const Items& items) {
    // Flat items compare so quickly that their weights, charged once, pay for it.
    std::uint64_t nested = 0;
    for (const Value item : items) nested += item.depth() == 0 ? 0 : item.weight();
    return charge(2 * (items.size() + nested) * std::bit_width(items.size()));
  }
  /// How many items of `item_bytes` one container may have.
  [[nodiscard]] std::uint64_t room_for(std::uint64_t item_bytes) const {
    return std::min(budget_.memory / item_bytes, most_items_);
  }
  /// Whether `rows` by `columns` items of `item_bytes` are within the memory limit. It guards
  /// scratch space and loops, before their result is charged.
  bool has_room(std::uint64_t rows, std::uint64_t columns, std::uint64_t item_bytes);
  /// Charges memory. Null after a failure.
  template <class T>
  T* allocate(std::size_t count) {
    const std::size_t bytes = (count * sizeof(T) + 7) & ~std::size_t{7};
    spent_.memory += bytes;
    // A collection's block is one longer than its items.
    if (!require(spent_.memory <= budget_.memory && count <= most_items_ + 1,
                 Reason::kMemoryLimit)) {
      return nullptr;
    }
    return static_cast<T*>(arena.allocate(bytes));
  }
  [[nodiscard]] const Limits& budget() const { return budget_; }
  [[nodiscard]] const Limits& spent() const { return spent_; }
  /// Charges what a shared value cost to make. False, with nothing charged, if that is too much.
  bool try_charge(const Limits& cost);
  /// Forgets the failure, and what has been charged since `spent()` was `earlier`.
  void take_back(const Limits& earlier) {
    spent_ = earlier;
    failure_ = {};
  }
  [[nodiscard]] bool can_nest(int levels) const { return call_depth_ + levels < kMaxNesting; }

  /// Runs `body`, and books its time to `primitive` if a profile is being kept.
  template <class Body>
  Value timed(PrimitiveId primitive, bool is_new_call, Body body) {
    if (profile == nullptr) return body();
    (*profile)[primitive].calls += is_new_call ? 1 : 0;
    const PrimitiveId outer = switch_clock(primitive);
    const Value result = body();
    switch_clock(outer);
    return result;
  }

  Arena arena;
  Shortcuts* shortcuts = nullptr;
  std::vector<PrimitiveTime>* profile = nullptr;  ///< By `PrimitiveId`.
  /// Called after every million or so of work. It returns false when time is up.
  std::function<bool()> tick;
  /// Calls a `Closure::kScript`.
  std::function<Value(std::int64_t, Arguments)> call_script;
  /// Fail with `Reason::kSetOrder` where Python's order of a set could give another result.
  bool watches_order = false;

  /// Scratch space for the builders, kept so that they need not allocate.
  struct Scratch {
    std::vector<Value> items;
    std::vector<Key> keys;
    std::vector<std::int8_t> cells;
  } scratch;

 private:
  void stop();
  template <std::size_t kCount>
  Value run_inline(Op op, std::span<const Value, kCount> args, std::uint64_t work);
  template <std::size_t kCount>
  Value call_inline(Value function, std::span<const Value, kCount> args);
  Value run_kernel(Op op, Arguments args);
  void blame(PrimitiveId id);
  Value call_primitive(PrimitiveId id, Arguments args);
  Value call_closure(Value closure, Arguments args);
  Value call_rare_closure(Value closure, Arguments args);
  Value run_body(const Primitive& primitive, Arguments args);
  PrimitiveId switch_clock(PrimitiveId primitive);

  Language language_ = Language::kArcDsl;
  Limits budget_;
  Limits spent_{0, 0};
  std::uint64_t most_items_ = kMostItems;
  std::uint64_t next_stop_ = 0;
  Failure failure_;
  int call_depth_ = 0;
  PrimitiveId clock_owner_ = kNoPrimitive;
  std::int64_t clock_started_ = 0;
};

}  // namespace arcbatt::lang
