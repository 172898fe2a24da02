#include "lang/python/runtime/vm.hpp"

#include <bit>
#include <utility>

#include "lang/python/runtime/code.hpp"

namespace arcbatt::lang::python {
namespace {

/// Rounds `bytes` up to 2 or 3 times a power of two, and numbers those sizes.
std::size_t size_class(std::size_t& bytes) {
  const int shift = static_cast<int>(std::bit_width(bytes - 1)) - 2;
  const std::size_t quarters = ((bytes - 1) >> shift) + 1;
  bytes = quarters << shift;
  return 2 * shift + quarters - 3;
}

}  // namespace

void raise(Reason reason) { throw Raised{{reason}}; }

void Vm::start(const Script& started, const Limits& budget) {
  machine.arena.clear();
  machine.start(started.language, budget);
  script = &started;
  globals = started.globals;
  records.clear();
  callbacks.clear();
  raised.reset();
  identities = {};
  known_calls.clear();
  frame = nullptr;
  primitive = kNoPrimitive;
  depth = calls = 0;
  most_calls = kUsualDepth;
  free_ = {};
  for (Pool& pool : pools_) {
    pool.all.clear();
    pool.spare.clear();
  }
  in_use_ = 0;
  plan_collection();
}

std::uint32_t Vm::line() const {
  for (const Frame* at = frame; at != nullptr; at = at->caller) {
    const Code& code = *at->code;
    if (code.lines.empty() || at->next == code.instructions.data()) continue;
    return code.lines[at->next - 1 - code.instructions.data()];
  }
  return script->line;
}

void Vm::locate(Failure& failure) const {
  if (failure.line != 0) return;
  failure.line = line();
  if (primitive != kNoPrimitive) failure.primitive = primitive;
}

void* Vm::allocate_large(std::size_t bytes) {
  constexpr std::size_t kChunk = 256;
  require(bytes <= machine.budget().memory, Reason::kMemoryLimit);
  void*& first = free_[kSmallBytes / kUnit + 1 + size_class(bytes)];
  if (first != nullptr) return std::exchange(first, *static_cast<void**>(first));
  void* const block = machine.allocate<std::array<char, kChunk>>(bytes / kChunk);
  check();
  return block;
}

void Vm::release_bytes(void* block, std::size_t bytes) {
  in_use_ -= bytes;
  void*& first = free_[bytes > kSmallBytes ? kSmallBytes / kUnit + 1 + size_class(bytes)
                                           : (bytes + kUnit - 1) / kUnit];
  *static_cast<void**>(block) = std::exchange(first, block);
}

void Vm::raise_failure() {
  const Failure failure = machine.failure();
  machine.take_back(machine.spent());
  if (failure.reason == Reason::kRaised && raised) throw Raised(*raised);
  throw Raised{failure};
}

}  // namespace arcbatt::lang::python
