#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "lang/language.hpp"
#include "lang/python/runtime/value.hpp"

namespace arcbatt::lang::python {

/// `a` is the register of the result, if there is one, and `c` the target of a jump. An operand
/// below 0 is the constant `~operand`.
enum class Opcode : std::uint16_t {
  kMove,
  kCheck,   ///< Fails unless `a` has a value.
  kNewBox,  ///< Around what `a` holds.
  kLoadBox,
  kStoreBox,
  kLoadGlobal,
  kStoreGlobal,
  kAdd,
  kSubtract,
  kBinary,  ///< `variant` is the `Operator`, perhaps with `kInPlace`.
  kUnary,
  kCompare,
  kJump,
  kJumpIf,       ///< If the truth of `a` is `variant`.
  kJumpCompare,  ///< If `a` and `b` are in the `Relation`; with `kOpposite`, if they are not.
  kLoop,         ///< A jump back, which charges for the instructions so far.
  kOpen,         ///< A cursor on `b`, in two registers.
  kNext,         ///< From the cursor `b`, or jumps.
  kPair,
  kTuple,  ///< Of `c` registers from `b`, as are a list and a slice.
  kList,
  kSlice,
  kEmpty,    ///< A set or a dict: `variant` is the `Tag`.
  kLiteral,  ///< The set that CPython makes of the constants `b`: `variant` is the `Tag`.
  kAppend,   ///< To a list or a set.
  kExtend,   ///< Likewise, or a dict.
  kFreeze,   ///< A list's tuple.
  kItem,
  kSetItem,  ///< `a[b] = c`.
  kDeleteItem,
  kUnpack,        ///< `b` into `c` registers. `variant` counts from 1 to the starred one.
  kCall,          ///< `b`, with `variant` registers from `c`.
  kCallKeywords,  ///< Likewise, and the next register names the last arguments.
  kCallSpread,    ///< `b`, with the list `c` and the dict after it.
  kMethod,        ///< The native that is method `c` of `b`.
  kAttribute,     ///< Of `b`, with the name `c`.
  kFunction,      ///< Of code `b`, with its defaults in the registers from `c`.
  kGenerator,     ///< Of code `b`, on the iterable `c`.
  kRelease,       ///< Frees the generator `a`, which nothing else can hold.
  kYield,
  kReturn,
  kRaise,    ///< The exception `a`; with a `variant`, an assertion's message.
  kFail,     ///< For the `Reason` in `variant`.
  kHandler,  ///< Exceptions go to `c` from here on; 0 is none.
  kCaught,
  kMatches,  ///< Whether `b` is an instance of `c`.
  kFormat,   ///< `b` by the specification `c`; with a `variant`, its `repr`.
  kTrace,    ///< Shows `a`, with the name `b` and the text `c`.
};

constexpr std::uint16_t kInPlace = 0x100;
constexpr std::uint16_t kOpposite = 0x100;

constexpr Opcode opcode_of(Operator which) {
  return which == Operator::kAdd        ? Opcode::kAdd
         : which == Operator::kSubtract ? Opcode::kSubtract
                                        : Opcode::kBinary;
}

struct Instruction {
  Opcode opcode = Opcode::kMove;
  std::uint16_t variant = 0;
  std::int32_t a = 0;
  std::int32_t b = 0;
  std::int32_t c = 0;
};

/// A function's instructions. Its registers start with the parameters, `*args` and `**kwargs`.
struct Code {
  struct Capture {
    std::int32_t outer = 0;
    std::int32_t inner = 0;
  };

  std::vector<Instruction> instructions;
  std::vector<std::uint32_t> lines;  ///< Empty for code that is not of the solver's own file.
  std::vector<std::string> parameters;
  std::vector<Capture> captures;
  std::uint32_t positional = 0;  ///< The parameters after these are passed by name only.
  std::uint32_t registers = 0;
  bool has_rest = false;
  bool has_keywords = false;
  bool has_defaults = false;
  bool has_handlers = false;
  bool is_generator = false;
};

/// A solver in ordinary Python, with all that it needs of its files.
struct Script {
  /// The global that holds the solver once the statements have run.
  static constexpr std::int32_t kSolver = 0;

  Language language = Language::kArcDsl;
  std::size_t arguments = 1;  ///< Of `(I)`, `(S, I)` or `(S, I, C)`.
  /// The primitives keep to their plain definitions, and so to the ascending order of sets.
  bool is_plain = false;
  /// re-arc's `argmax` and `argmin`, for which verifiers are written, give None for nothing.
  bool is_verifier = false;
  /// It is only calls of primitives, so that no value ever changes.
  bool is_straight_line = false;
  /// It is written for the lists of a task's JSON, and not for arc-dsl's tuples.
  bool takes_lists = false;
  std::uint32_t line = 0;
  std::deque<Code> codes;
  std::vector<const Code*> statements;  ///< Of the files' top levels, in the order they run.
  std::vector<Value> globals;           ///< Before they do.
  std::vector<Value> constants;
  // What the constants point to.
  std::deque<std::string> texts;
  std::deque<std::vector<Value>> tuples;
};

}  // namespace arcbatt::lang::python
