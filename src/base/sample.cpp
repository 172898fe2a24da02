#include "base/sample.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace arcbatt {

std::vector<std::size_t> sample_positions(std::size_t size, std::size_t count, std::uint64_t seed) {
  std::vector<std::size_t> positions(size);
  std::iota(positions.begin(), positions.end(), 0);
  if (count >= size) return positions;
  // Not `Random`: a stored job resumes only with the sample that its seed gave. The standard fixes
  // this generator's output, but not that of its distributions or shuffle.
  std::mt19937_64 random(seed);
  for (std::size_t i = 0; i < count; ++i) {
    std::swap(positions[i], positions[i + random() % (size - i)]);
  }
  positions.resize(count);
  std::sort(positions.begin(), positions.end());
  return positions;
}

}  // namespace arcbatt
