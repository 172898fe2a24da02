#pragma once

// Tapes, and the jobs that run them, as both the host and a card see them. A *tape* is a solver
// compiled to bytecode for boards. It *leaves the board* when it meets what it cannot compute, and
// the interpreter then redoes that evaluation.

#include <cstdint>

#include "kernels/board.hpp"

namespace arcbatt::kernels::tape {

/// Every value on a tape is one word: see words.hpp.
using Word = std::int64_t;

enum class Opcode : std::uint8_t {
#define OPCODE(name, effect) k##name,
#include "kernels/tape/opcodes.def"
#undef OPCODE
};

/// Registers are shared memory on a card, so lowering reuses them by liveness.
constexpr int kRegisters = 64;

/// `out = opcode(a, b, c)`. Register 0 stands for a missing operand or result.
struct alignas(16) Instruction {
  Opcode opcode;
  std::uint8_t variant;  ///< One of the opcode's own enumeration.
  std::uint8_t flags;
  std::uint8_t out;
  std::uint8_t a;
  std::uint8_t b;
  std::uint8_t c;
  std::int32_t x;  ///< A jump's distance, an `Ordering`, or another constant.
  std::int32_t y;
};

/// Fail where the program would not go on with a value that a tape can hold. Without this flag,
/// leave the board, and let the interpreter say what happens.
constexpr std::uint8_t kMayFail = 1;
/// The patches are objects: their colours count.
constexpr std::uint8_t kColored = 2;
/// Nothing reads the result's cells outside rows and columns 0 to 31, so they may be dropped.
constexpr std::uint8_t kMayClip = 4;
/// Of two colours at one place, nothing reads the one that `paint` would hide.
constexpr std::uint8_t kMayCover = 8;
/// Operand `a` is a grid, where it could also be a patch.
constexpr std::uint8_t kOnGrid = 16;
/// The opposite choice, as the opcode's comment says.
constexpr std::uint8_t kOpposite = 32;

enum class Operator : std::uint8_t { kAdd, kSubtract, kMultiply };
enum class Function : std::uint8_t {
  kPairI,
  kPairJ,
  kCellPlace,
  kCellColor,
  kSign,
  kEven,
  kLength
};
enum class Spot : std::uint8_t { kUpperLeft, kUpperRight, kLowerLeft, kLowerRight, kCenter, kMass };
enum class Outline : std::uint8_t { kInbox, kBox, kOutbox, kBackdrop };

/// How two words of one type compare. Each four bits are a `Leaf`, with `kListOf` added for a list
/// of them. More than one make a record, whose first field is in the lowest bits.
using Ordering = std::uint32_t;
enum class Leaf : std::uint8_t { kNumber = 1, kIndices, kObject, kGrid };
constexpr Ordering kListOf = 8;
constexpr int kMaxFields = 8;

constexpr int kMaxItems = 4096;  ///< In a list.

/// Where an evaluation keeps its boards and lists. It is the same size on every device, so that
/// the same evaluations outgrow it. Beyond the limits is room for the instruction that does.
struct Arena {
  static constexpr int kBlockLimit = 4096;
  static constexpr int kWordLimit = 32768;

  Mask blocks[kBlockLimit + kSide * kSide + 16];
  Word words[kWordLimit + 4 * kMaxItems];
};

/// Objects of an input grid that were extracted ahead, by mode.
struct ObjectTable {
  std::uint32_t first[8];  ///< In `Context::masks`.
  std::int32_t count[8];   ///< Negative for a mode that was not.
};

constexpr std::uint32_t kAbsent = ~0U;

/// One tape on one grid. Grids are positions in `Context::boards`; one that does not fit a board
/// has height 0 there.
struct Job {
  std::uint32_t start;  ///< In `Context::code`.
  std::uint32_t input;
  std::uint32_t expected;    ///< Or `kAbsent`.
  std::uint32_t first_demo;  ///< Each demo's input, then its output.
  std::uint32_t demos;
  std::uint32_t objects;  ///< In `Context::tables`, or `kAbsent`.
};

/// What all the jobs of a batch read.
struct Context {
  const Instruction* code;
  const Word* constants;
  const Board* boards;
  const ObjectTable* tables;
  const Mask* masks;
  /// A tape counts ticks, which bound from above what the interpreter would charge. Past this
  /// many it leaves the board, so only the interpreter ever says that a budget is spent.
  std::uint32_t tick_limit;
};

/// A tick stands for at most this much of the interpreter's work, and this many bytes.
constexpr std::uint64_t kTickWork = 128;
constexpr std::uint64_t kTickBytes = 160;

/// The variant of `Finish` that grades the grid. The board before `Job::expected` is its input.
constexpr std::uint8_t kGraded = 1;
constexpr int kFullGrade = 10'000;

enum class Status : std::uint8_t { kRunning, kFinished, kFailed, kLeftBoard };

/// How a `Job` ended.
struct Result {
  Status status;
  std::uint16_t equal_cells;  ///< With the expected grid; 0 if there is none, or its shape differs.
  std::uint32_t instruction;  ///< The last that ran, in `Context::code`.
  std::uint32_t ticks;
  std::uint32_t cycles;  ///< Of the device's own clock: only their shares of a batch mean anything.
  // Only from a tape that ends with `kGraded`: see grading.hpp.
  std::uint32_t grade = 0;
  std::uint64_t fingerprint = 0;
};

}  // namespace arcbatt::kernels::tape
