#include "engine/crossover.hpp"

namespace arcbatt::engine {

std::optional<std::size_t> crossover(double cpu_nanoseconds, std::span<const Timing> card) {
  const auto gain = [&](const Timing& at) { return at.items * cpu_nanoseconds - at.nanoseconds; };
  std::size_t first_win = card.size();
  while (first_win > 0 && gain(card[first_win - 1]) > 0) --first_win;
  if (first_win == card.size()) return std::nullopt;
  const Timing win = card[first_win];
  const Timing loss = first_win > 0 ? card[first_win - 1] : Timing{0, win.nanoseconds};
  const double even = loss.items + (win.items - loss.items) * gain(loss) / (gain(loss) - gain(win));
  return static_cast<std::size_t>(even) + 1;
}

}  // namespace arcbatt::engine
