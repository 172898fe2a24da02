#include "learn/description_length.hpp"

namespace arcbatt::learn {

double row_bits(const Row& row, double value_bits) {
  if (row.demos == 0) return 0;
  return row.is_lone() ? 1.75 * value_bits + 0.5 : value_bits;
}

double unseen_bits(double keys) { return 11 * keys; }

double doubt_bits(const Support& support) {
  constexpr double kIdle = 4, kOneExample = 3, kOneDemo = 3, kNotEveryDemo = 0.5;
  double bits = (support.is_idle ? kIdle : 0) + (support.examples == 1 ? kOneExample : 0);
  if (support.demos_shown < support.demos) {
    bits += support.demos_shown == 1 ? kOneDemo : kNotEveryDemo;
  }
  return bits;
}

}  // namespace arcbatt::learn
