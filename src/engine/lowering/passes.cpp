#include "engine/lowering/passes.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "engine/lowering/refusal.hpp"

namespace arcbatt::engine::lowering {
namespace {

/// What the readers of a patch, or of the patches in a list, can see of it.
using Needs = std::uint8_t;
constexpr Needs kOutside = 1;       ///< Its cells outside the board.
constexpr Needs kHiddenColors = 2;  ///< Every colour at a place, not just the one painted last.
constexpr Needs kEverything = kOutside | kHiddenColors;

/// Which registers hold a patch that lies wholly on the board.
std::vector<bool> find_on_board(const Code& code, std::size_t registers) {
  std::vector<bool> on_board(registers);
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
  return on_board;
}

/// What a line needs of each operand, given what is needed of the registers after it.
std::array<Needs, 3> needs_of(const Line& line, const std::vector<Needs>& needs,
                              const std::vector<bool>& on_board) {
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

/// For each register, the position of the last line at which it must still hold its value.
std::vector<std::size_t> find_ends(const Code& code, std::size_t registers) {
  std::vector<std::size_t> starts(registers, code.size());
  std::vector<std::size_t> ends(registers);
  std::unordered_map<Label, std::size_t> heads;
  for (std::size_t n = 0; n < code.size(); ++n) {
    const Line& line = code[n];
    if (line.is_label) heads[line.label] = n;
    starts[line.out] = std::min(starts[line.out], n);
    ends[line.out] = n;
    for (const Register operand : line.in) ends[operand] = n;
    // A jump back ends a loop, whose next turn reads again whatever came from before it.
    const auto head = line.is_label ? heads.end() : heads.find(line.label);
    for (Register reg = 1; head != heads.end() && reg < registers; ++reg) {
      if (starts[reg] < head->second && ends[reg] > head->second) ends[reg] = n;
    }
  }
  return ends;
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

void allow_clipping(Code& code, std::size_t registers) {
  const std::vector<bool> on_board = find_on_board(code, registers);
  std::vector<Needs> needs(registers);
  for (auto line = code.rbegin(); line != code.rend(); ++line) {
    const std::array<Needs, 3> asked = needs_of(*line, needs, on_board);
    for (std::size_t n = 0; n < asked.size(); ++n) needs[line->in[n]] |= asked[n];
    line->with(tape::kMayClip, (needs[line->out] & kOutside) == 0);
    line->with(tape::kMayCover, (needs[line->out] & kHiddenColors) == 0);
  }
}

void encode(const Code& code, std::size_t registers, Tapes& tapes) {
  static_assert(tape::kRegisters == 64, "the free registers are the bits of one word");
  const std::vector<std::size_t> ends = find_ends(code, registers);
  std::vector<std::vector<Register>> ending(code.size());
  for (Register reg = 1; reg < registers; ++reg) ending[ends[reg]].push_back(reg);
  std::unordered_map<Label, std::int32_t> places;
  std::int32_t position = 0;
  for (const Line& line : code) {
    if (line.is_label) places[line.label] = position;
    position += line.is_label ? 0 : 1;
  }
  std::vector<std::uint8_t> assigned(registers);
  std::uint64_t free = ~std::uint64_t{1};
  position = 0;
  for (std::size_t n = 0; n < code.size(); ++n) {
    const Line& line = code[n];
    if (line.is_label) continue;
    if (line.out != 0 && assigned[line.out] == 0) {
      refuse_unless(free != 0, kTooLarge);
      assigned[line.out] = static_cast<std::uint8_t>(std::countr_zero(free));
      free &= free - 1;
    }
    ++position;
    tapes.code.push_back({line.opcode, line.variant, line.flags, assigned[line.out],
                          assigned[line.in[0]], assigned[line.in[1]], assigned[line.in[2]],
                          line.label != 0 ? places[line.label] - position : line.x, line.y});
    tapes.failures.push_back(line.failure);
    for (const Register reg : ending[n]) free |= std::uint64_t{1} << assigned[reg] & ~1ULL;
  }
}

}  // namespace arcbatt::engine::lowering
