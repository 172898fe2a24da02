#include "engine/lowering/passes.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/lowering/refusal.hpp"

namespace arcbatt::engine::lowering {
namespace {

/// What the readers of a patch, or of the patches in a list, can see of it.
using Needs = std::uint8_t;
constexpr Needs kOutside = 1;       ///< Its cells outside the board.
constexpr Needs kHiddenColors = 2;  ///< Every colour at a place, not just the one painted last.
constexpr Needs kEverything = kOutside | kHiddenColors;

struct Life {
  std::uint32_t start = ~0U;  ///< The position of the first line that writes the register.
  std::uint32_t end = 0;      ///< Of the last at which it must still hold its value.
  std::uint8_t assigned = 0;
};

struct Place {
  std::uint32_t line = ~0U;
  std::int32_t instruction = 0;
};

/// Kept between programs, as a search links them by the million.
struct Scratch {
  std::vector<std::uint8_t> on_board;  ///< Whether a register's patch lies wholly on the board.
  std::vector<Needs> needs;
  std::vector<Life> lives;
  std::vector<Place> places;         ///< By label.
  std::vector<std::uint64_t> freed;  ///< By line: the machine's registers that are free after it.
};
thread_local Scratch scratch;

void find_on_board(const Code& code, std::vector<std::uint8_t>& on_board) {
  for (const Line& line : code) {
    const bool intersects =
        line.opcode == Opcode::kIntersect && (line.flags & tape::kOpposite) == 0;
    if (line.opcode == Opcode::kOfColor || line.opcode == Opcode::kAsObject ||
        line.opcode == Opcode::kToObject || line.opcode == Opcode::kOccurrences) {
      on_board[line.out] = true;
    } else if (line.opcode == Opcode::kIntersect || line.opcode == Opcode::kRecolor) {
      on_board[line.out] = on_board[line.in[0]] || (intersects && on_board[line.in[1]]);
    }
  }
}

/// What a line needs of each operand, given what is needed of the registers after it.
std::array<Needs, 3> needs_of(const Line& line, const std::vector<Needs>& needs,
                              const std::vector<std::uint8_t>& on_board) {
  const Needs result = needs[line.out];
  const Needs colors = (line.flags & tape::kColored) != 0 ? kHiddenColors : 0;
  const Needs passed = result & (kOutside | colors);
  const bool opposite = (line.flags & tape::kOpposite) != 0;
  switch (line.opcode) {
    case Opcode::kPaint: return {0, opposite ? kHiddenColors : Needs{0}};
    case Opcode::kCharge: return {colors != 0 ? kEverything : Needs{0}};
    case Opcode::kToObject:
    case Opcode::kNewList: return {};
    case Opcode::kRecolor: return {static_cast<Needs>(result & kOutside)};
    case Opcode::kShift: return {static_cast<Needs>(result | kOutside)};
    case Opcode::kUnion:
    case Opcode::kUnionAll: return {passed, passed};
    case Opcode::kIntersect: {
      const auto seen = [&](bool other_is_on_board) {
        return static_cast<Needs>(colors | (other_is_on_board ? 0 : result & kOutside));
      };
      return {seen(on_board[line.in[1]] && !opposite), seen(on_board[line.in[0]])};
    }
    case Opcode::kSelect:
    case Opcode::kMakeList:
    case Opcode::kConcat:
    case Opcode::kFlatten: return {result, result, result};
    case Opcode::kLoopStore: return {0, 0, needs[line.in[0]]};
    default: return {kEverything, kEverything, kEverything};
  }
}

/// Returns how many instructions there are.
std::int32_t find_lives(const Code& code, std::vector<Life>& lives, std::vector<Place>& places) {
  std::int32_t instructions = 0;
  for (std::uint32_t n = 0; n < code.size(); ++n) {
    const Line& line = code[n];
    if (std::cmp_greater_equal(line.label, places.size())) places.resize(line.label + 1);
    if (line.is_label) {
      places[line.label] = {n, instructions};
      continue;
    }
    ++instructions;
    lives[line.out].start = std::min(lives[line.out].start, n);
    lives[line.out].end = n;
    for (const Register operand : line.in) lives[operand].end = n;
    // A jump back ends a loop, whose next turn reads again whatever came from before it.
    const std::uint32_t head = places[line.label].line;
    if (head > n) continue;
    for (Life& life : lives) {
      if (life.start < head && life.end > head) life.end = n;
    }
  }
  return instructions;
}

}  // namespace

void drop_unused(Code& code, std::size_t registers) {
  std::vector<bool> is_read(registers);
  const auto is_unused = [&](const Line& line) {
    return line.effect() == Effect::kPure && !is_read[line.out];
  };
  for (auto line = code.rbegin(); line != code.rend(); ++line) {
    if (is_unused(*line)) continue;
    for (const Register operand : line->in) is_read[operand] = true;
  }
  std::erase_if(code, is_unused);
}

void allow_clipping(Code& code, std::size_t registers, bool may_cover) {
  std::vector<std::uint8_t>& on_board = scratch.on_board;
  std::vector<Needs>& needs = scratch.needs;
  on_board.assign(registers, 0);
  needs.assign(registers, 0);
  find_on_board(code, on_board);
  for (auto line = code.rbegin(); line != code.rend(); ++line) {
    const std::array<Needs, 3> asked = needs_of(*line, needs, on_board);
    for (std::size_t n = 0; n < asked.size(); ++n) needs[line->in[n]] |= asked[n];
    line->with(tape::kMayClip, (needs[line->out] & kOutside) == 0);
    line->with(tape::kMayCover, may_cover && (needs[line->out] & kHiddenColors) == 0);
  }
}

void encode(const Code& code, std::size_t registers, Tapes& tapes) {
  static_assert(tape::kRegisters == 64, "the free registers are the bits of one word");
  std::vector<Life>& lives = scratch.lives;
  std::vector<Place>& places = scratch.places;
  std::vector<std::uint64_t>& freed = scratch.freed;
  lives.assign(registers, {});
  places.clear();
  freed.assign(code.size(), 0);
  const std::size_t first = tapes.code.size();
  tapes.code.resize(first + find_lives(code, lives, places));
  tapes.failures.resize(tapes.code.size());
  std::uint64_t free = ~std::uint64_t{1};
  std::int32_t position = 0;
  for (std::size_t n = 0; n < code.size(); ++n) {
    const Line& line = code[n];
    if (line.is_label) continue;
    Life& result = lives[line.out];
    if (line.out != 0 && result.assigned == 0) {
      refuse_unless(free != 0, kTooLarge);
      result.assigned = static_cast<std::uint8_t>(std::countr_zero(free));
      freed[result.end] |= free & -free;
      free &= free - 1;
    }
    const std::int32_t x = line.label != 0 ? places[line.label].instruction - position - 1 : line.x;
    tapes.code[first + position] = {line.opcode,
                                    line.variant,
                                    line.flags,
                                    result.assigned,
                                    lives[line.in[0]].assigned,
                                    lives[line.in[1]].assigned,
                                    lives[line.in[2]].assigned,
                                    x,
                                    line.y};
    tapes.failures[first + position++] = line.failure;
    free |= freed[n];
  }
}

}  // namespace arcbatt::engine::lowering
