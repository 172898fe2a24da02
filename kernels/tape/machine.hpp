#pragma once

// The tape machine. The CPU loops over `run_job`, and a card gives each job a warp.

#include "kernels/tape/control.hpp"
#include "kernels/tape/grading.hpp"
#include "kernels/tape/grids.hpp"
#include "kernels/tape/lists.hpp"
#include "kernels/tape/measures.hpp"
#include "kernels/tape/ordering.hpp"
#include "kernels/tape/unions.hpp"

namespace arcbatt::kernels::tape {

ARCBATT_INLINE Call decode(const Instruction& now, const Word* registers) {
  return {registers[now.a],
          registers[now.b],
          registers[now.c],
          now.x,
          now.y,
          now.variant,
          now.flags,
          now.b};
}

// Each case decodes for itself, so that a small instruction loads only what it reads.
template <class L>
ARCBATT_INLINE Word execute(State<L>& state, const Instruction& now, const Word* registers) {
  switch (now.opcode) {
#define OPCODE(name, effect) \
  case Opcode::k##name:      \
    return name(state, decode(now, registers));
#include "kernels/tape/opcodes.def"
#undef OPCODE
  }
  __builtin_unreachable();
}

/// Runs one job, and scores its grid. `output`, unless it is null, gets that grid if there is one.
/// The result's `cycles` are left to the caller. On a warp, all lanes call it and get the result,
/// and they share the `kRegisters` words of `registers`.
template <class L>
ARCBATT_ROUTINE Result run_job(const Context& context, const Job& job, Arena& arena,
                               Word* registers, Board* output) {
  L::store_word(&registers[0], 0);
  State<L> state{context, job, arena, registers, job.start};
  const Instruction* const code = context.code;
  Word value = 0;
  std::uint32_t position = 0;
  while (state.status == Status::kRunning) {
    position = state.next++;
    const Instruction& now = code[position];
    // A jump through the table costs several plain instructions, so a loop's turn goes without.
    if (now.opcode == Opcode::kLoopStore) {
      LoopStore(state, decode(now, registers));
      position = state.next++;
      const Word item = LoopNext(state, decode(code[position], registers));
      L::store_word(&registers[code[position].out], item);
      continue;
    }
    value = execute(state, now, registers);
    L::store_word(&registers[now.out], value);
  }
  // Ticks take a patch to have 1,024 cells at most; the interpreter's had the spilled ones too.
  const std::uint64_t ticks = state.ticks + state.ticks * state.spilled / (kSide * kSide);
  if (state.ticks > context.tick_limit || ticks > context.tick_limit)
    state.status = Status::kLeftBoard;
  Result result{state.status, 0, position, static_cast<std::uint32_t>(ticks), 0};
  if (result.status != Status::kFinished) return result;
  const Grid<L> grid = state.grid(value);
  if (job.expected != kAbsent) {
    const Comparison scored = compare<L>(grid, load_grid<L>(context.boards[job.expected]));
    result.equal_cells = static_cast<std::uint16_t>(scored.equal_cells);
  }
  if (code[position].variant == kGraded) {
    result.fingerprint = fingerprint<L>(grid);
    if (job.expected != kAbsent) {
      result.grade = grade<L>(grid, context.boards[job.expected - 1], context.boards[job.expected]);
    }
  }
  if (output != nullptr) store_grid<L>(*output, grid);
  return result;
}

}  // namespace arcbatt::kernels::tape
