#pragma once

#include <array>
#include <functional>
#include <new>
#include <optional>
#include <string_view>
#include <vector>

#include "lang/machine.hpp"
#include "lang/python/runtime/value.hpp"

namespace arcbatt::lang::python {

struct Call;
struct Code;
struct Instruction;
struct Script;

/// What ends an evaluation, unless the solver catches it.
struct Raised {
  Failure failure;
  std::uint16_t error_class = 0;  ///< 0 leaves it to the reason.
  Value message{};
};

[[noreturn]] void raise(Reason reason);

inline void require(bool holds, Reason reason = Reason::kTypeError) {
  if (!holds) [[unlikely]] {
    raise(reason);
  }
}

/// A call in progress, or a generator's state. Its registers follow it.
struct Frame {
  const Code* code = nullptr;
  Frame* caller = nullptr;
  const Instruction* next = nullptr;  ///< Null once it has returned.
  std::int32_t handler = 0;
  bool is_running = false;
  /// Only instructions have led to it, so every value in use is in some frame's registers.
  bool can_collect = false;

  Value* registers() { return reinterpret_cast<Value*>(this + 1); }
};

/// The work of one instruction, or of one item in a native's loop.
constexpr std::uint64_t kStepWork = 8;

/// A list, a set or a dict. The VM keeps track of each, and uses it again when it is dead.
template <class T>
concept Collected = requires {
  T::kPool;
};

class Vm;

/// A primitive's own definition in the VM, for a call with just so many arguments, by position.
struct DirectRoute {
  Value (*run)(Vm&, const Call&) = nullptr;
  std::size_t arity = 0;  ///< 0 if there is none.
};

/// The state of one evaluation. Its memory is the machine's, and is all freed at the end; what is
/// known to be dead before then is used again.
class Vm {
 public:
  /// As in CPython, unless the solver raises it.
  static constexpr int kUsualDepth = 1000;
  /// Of calls and of nested values together. It keeps the C++ stack small.
  static constexpr int kMostDepth = 3000;

  void start(const Script& started, const Limits& budget);

  void charge(std::uint64_t work) {
    if (!machine.charge(work)) [[unlikely]] {
      raise_failure();
    }
  }
  /// Raises what the machine has failed with, if it has.
  void check() {
    if (machine.failed()) [[unlikely]] {
      raise_failure();
    }
  }

  template <class T>
  T* allocate(std::size_t count) {
    return static_cast<T*>(allocate_bytes(count * sizeof(T)));
  }
  template <class T>
  void release(T* start, std::size_t count) {
    if (count != 0) release_bytes(start, count * sizeof(T));
  }
  template <class T>
  T& make(const T& value) {
    return *new (room_for<T>()) T(value);
  }
  template <class T>
  T& make() {
    return *new (room_for<T>()) T;
  }
  /// Without the buffers that it points to.
  template <Collected T>
  void drop(T& container) {
    *pools_[T::kPool].spare.emplace_back(reinterpret_cast<Life*>(&container) - 1) = Life::kSpare;
    in_use_ -= sizeof(T);
  }

  // For the collector.
  [[nodiscard]] bool wants_collection() const { return in_use_ > next_collection_; }
  void plan_collection() {
    next_collection_ = in_use_ + std::max(in_use_ / 2, machine.budget().memory / 128);
  }
  /// Returns whether the container is in use, and was not marked yet.
  static bool mark(void* container) {
    Life& life = static_cast<Life*>(container)[-1];
    return life == Life::kInUse && (life = Life::kMarked) == Life::kMarked;
  }
  /// Visits those that are in use and not marked, and clears the marks.
  template <Collected T, class Visit>
  void sweep(Visit visit) {
    charge(2 * pools_[T::kPool].all.size());
    for (Life* const life : pools_[T::kPool].all) {
      if (*life == Life::kInUse) visit(*reinterpret_cast<T*>(life + 1));
      if (*life == Life::kMarked) *life = Life::kInUse;
    }
  }

  /// Fails unless a container may hold that many items.
  void require_room(std::uint64_t items) const {
    require(items <= machine.room_for(sizeof(Value)), Reason::kMemoryLimit);
  }

  /// The line of the solver's own file that is running.
  [[nodiscard]] std::uint32_t line() const;
  /// Gives a failure that is on its way out the line and the primitive where it began.
  void locate(Failure& failure) const;

  Machine machine;
  const Script* script = nullptr;
  std::vector<Value> globals;
  std::vector<Value> records;    ///< For each class of named tuples: name, fields and defaults.
  std::vector<Value> callbacks;  ///< The functions that have been handed to plain definitions.
  std::optional<Raised> raised;  ///< By one of those, or else the last that was caught.
  Value identities;              ///< A dict of the numbers that `id` has given.
  std::function<void(std::string_view name, std::string_view text, Value)> observer;

  const DirectRoute* direct_routes = nullptr;  ///< By `PrimitiveId`.
  Arena known_calls;  ///< The tables of closures.cpp, which are not charged.
  std::uint64_t sets_made = 0;

  // An exception leaves these as they were where it was raised, and a handler puts them back.
  Frame* frame = nullptr;
  PrimitiveId primitive = kNoPrimitive;
  int calls = 0;

  int depth = 0;
  int most_calls = kUsualDepth;

 private:
  /// The word before a list, a set or a dict.
  enum class Life : std::uint64_t { kSpare, kInUse, kMarked };  // NOLINT(performance-enum-size)
  struct Pool {
    std::vector<Life*> all;
    std::vector<Life*> spare;
  };

  static constexpr std::size_t kUnit = 16;
  static constexpr std::size_t kSmallBytes = 1024;

  template <class T>
  void* room_for() {
    if constexpr (Collected<T>) {
      Pool& pool = pools_[T::kPool];
      Life* life = nullptr;
      if (pool.spare.empty()) {
        life = pool.all.emplace_back(allocate<Life>(1 + sizeof(T) / sizeof(Life)));
      } else {
        life = pool.spare.back();
        pool.spare.pop_back();
      }
      *life = Life::kInUse;
      in_use_ += sizeof(T);
      return life + 1;
    } else {
      return allocate<T>(1);
    }
  }

  void* allocate_bytes(std::size_t bytes) {
    in_use_ += bytes;
    if (bytes > kSmallBytes) return allocate_large(bytes);
    const std::size_t units = (bytes + kUnit - 1) / kUnit;
    if (void* const block = free_[units]) {
      free_[units] = *static_cast<void**>(block);
      return block;
    }
    void* const block = machine.allocate<std::array<char, kUnit>>(units);
    check();
    return block;
  }
  void* allocate_large(std::size_t bytes);
  void release_bytes(void* block, std::size_t bytes);
  [[noreturn]] void raise_failure();

  /// Lists of free blocks: the small by their units, and then the large by half powers of two.
  std::array<void*, kSmallBytes / kUnit + 1 + 128> free_{};
  std::array<Pool, 3> pools_;
  std::uint64_t in_use_ = 0;
  std::uint64_t next_collection_ = 0;
};

/// One level of recursion in C++.
class Nesting {
 public:
  explicit Nesting(Vm& vm) : vm_(vm) {
    require(++vm.depth < Vm::kMostDepth, Reason::kNestingLimit);
  }
  ~Nesting() { --vm_.depth; }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;

 private:
  Vm& vm_;
};

}  // namespace arcbatt::lang::python
