#include "engine/lowering/assembler.hpp"

#include <algorithm>
#include <limits>

#include "engine/lowering/refusal.hpp"
#include "kernels/tape/words.hpp"

namespace arcbatt::engine::lowering {
namespace {

constexpr std::size_t kMaxRegisters = 4096;

bool compute_the_same(const Line& a, const Line& b) {
  return a.opcode == b.opcode && a.in == b.in && a.variant == b.variant && a.flags == b.flags &&
         a.x == b.x && a.y == b.y;
}

}  // namespace

std::int32_t clamped_ticks(std::uint64_t ticks) {
  return static_cast<std::int32_t>(
      std::min<std::uint64_t>(ticks, std::numeric_limits<std::int32_t>::max()));
}

Register Assembler::value(Line made) {
  if (made.effect() == Effect::kControl) {
    control(made.into(new_register()));
    return made.out;
  }
  std::size_t depth = 0;
  for (const Register operand : made.in) depth = std::max(depth, depths_[operand]);
  for (std::size_t n = depth; n < regions_.size(); ++n) {
    for (const std::uint32_t position : regions_[n].reusable) {
      const Line& earlier = regions_[n].code[position];
      if (compute_the_same(earlier, made)) return earlier.out;
    }
  }
  if (made.effect() == Effect::kFailing) depth = regions_.size() - 1;
  made.out = new_register();
  depths_[made.out] = depth;
  Region& region = regions_[depth];
  region.reusable.push_back(static_cast<std::uint32_t>(region.code.size()));
  region.code.push_back(made);
  return made.out;
}

Register Assembler::constant(tape::Word word) {
  const kernels::Point halves = tape::pair_of(word);
  return value(line(Opcode::kConstant).constants(halves.i, halves.j));
}

void Assembler::control(const Line& made) { regions_.back().code.push_back(made); }

Register Assembler::new_register() {
  refuse_unless(depths_.size() < kMaxRegisters, kTooLarge);
  depths_.push_back(regions_.size() - 1);
  return static_cast<Register>(depths_.size() - 1);
}

Assembler::Region Assembler::close() {
  Region region = std::move(regions_.back());
  regions_.pop_back();
  return region;
}

void Assembler::splice(const Region& region) {
  Code& code = regions_.back().code;
  code.insert(code.end(), region.code.begin(), region.code.end());
}

void Assembler::charge_per_item(Register list, std::uint64_t ticks) {
  Region& region = regions_.back();
  for (const std::uint32_t position : region.reusable) {
    Line& earlier = region.code[position];
    if (earlier.opcode == Opcode::kCharge && earlier.in[0] == list) {
      earlier.y = clamped_ticks(earlier.y + ticks);
      return;
    }
  }
  region.reusable.push_back(static_cast<std::uint32_t>(region.code.size()));
  control(line(Opcode::kCharge, list).constants(0, clamped_ticks(ticks)));
}

}  // namespace arcbatt::engine::lowering
