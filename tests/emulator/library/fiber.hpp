#pragma once

#include <cstddef>

#ifndef __x86_64__
#include <ucontext.h>
#endif

namespace arcbatt::emulator {

/// A suspended flow of control.
struct Context {
#ifdef __x86_64__
  void* stack_pointer = nullptr;
#else
  ucontext_t saved;
#endif
};

/// Suspends the caller into `from`, and resumes `to`.
void switch_context(Context& from, Context& to) asm("arcbatt_switch_context");

/// A stack with a guard below it.
class Stack {
 public:
  Stack();
  Stack(const Stack&) = delete;
  Stack& operator=(const Stack&) = delete;
  ~Stack();

  /// Makes `context` begin at `entry`, which must not return.
  void start(Context& context, void (*entry)());

 private:
  std::byte* memory_;
  std::size_t stagger_;
};

}  // namespace arcbatt::emulator
