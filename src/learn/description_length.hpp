#pragma once

// What thin evidence adds to the length of anything that is learnt from the demos, in bits.

#include "learn/table.hpp"

namespace arcbatt::learn {

/// The length of a table's row, whose value takes `value_bits` to name.
double row_bits(const Row& row, double value_bits);

/// For the keys that only the test inputs have. Where a table has a default, `keys` is how many of
/// them are expected to need another value.
double unseen_bits(double keys);

/// The evidence for a rule.
struct Support {
  int examples = 0;      ///< That it explains.
  int demos_shown = 0;   ///< That have one of those.
  int demos = 0;         ///< In all.
  bool is_idle = false;  ///< The test inputs give it nothing to do.
};
/// The penalty for a rule with so little evidence that it may fit by chance.
double doubt_bits(const Support& support);

}  // namespace arcbatt::learn
