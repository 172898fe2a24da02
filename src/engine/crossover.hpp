#pragma once

#include <cstddef>
#include <optional>
#include <span>

namespace arcbatt::engine {

/// What one batch took on the card, transfers included.
struct Timing {
  double items = 0;
  double nanoseconds = 0;
};

/// The rule of `--device auto`: the batch size from which the card beats a CPU that takes
/// `cpu_nanoseconds` an item, or nothing if it loses the largest batch measured. `card` ascends by
/// size. The card's time is taken to be linear between those sizes, and constant below them.
std::optional<std::size_t> crossover(double cpu_nanoseconds, std::span<const Timing> card);

}  // namespace arcbatt::engine
