#pragma once

#include <cstdint>
#include <vector>

#include "engine/lowering/code.hpp"

namespace arcbatt::engine::lowering {

/// Gathers code in nested regions: the program, the bodies of loops and the cases of a choice.
/// A line that is already in scope is not made again, and one that cannot fail rises to the
/// outermost region that has its operands, which takes it out of loops.
class Assembler {
 public:
  struct Region {
    Code code;
    std::vector<std::uint32_t> reusable;  ///< Positions in `code` that are not in a nested region.
    std::uint64_t ticks = 0;
  };

  /// Adds a line, and returns its result.
  Register value(Line made);
  Register constant(tape::Word word);
  /// Adds a line to the innermost region as it is.
  void control(const Line& made);

  /// A register that belongs to the innermost region.
  Register new_register();
  Label new_label() { return ++labels_; }
  /// Whether `reg` lives on when the innermost region ends.
  [[nodiscard]] bool outlives_region(Register reg) const {
    return depths_[reg] + 1 < regions_.size();
  }
  /// Hands a register of a region that has ended to the innermost one.
  void adopt(Register reg) { depths_[reg] = regions_.size() - 1; }

  void open(Region region) { regions_.push_back(std::move(region)); }
  Region close();
  void splice(const Region& region);

  void charge(std::uint64_t ticks) { regions_.back().ticks += ticks; }
  void charge_per_item(Register list, std::uint64_t ticks);

  [[nodiscard]] std::size_t registers() const { return depths_.size(); }

 private:
  std::vector<Region> regions_{1};
  std::vector<std::size_t> depths_{0};
  Label labels_ = 0;
};

/// `ticks`, or as many as an instruction can hold, which is past any limit.
std::int32_t clamped_ticks(std::uint64_t ticks);

}  // namespace arcbatt::engine::lowering
