#include "arc/calibration.hpp"

#include <algorithm>
#include <cmath>

namespace arcbatt::arc {

void Calibration::add(double confidence, bool is_right) {
  if (confidence <= 0) return;
  const auto add_to = [&](Band& band) {
    band.answers += 1;
    band.right += is_right ? 1 : 0;
    band.confidence += confidence;
  };
  const auto bin = static_cast<std::size_t>(confidence * static_cast<double>(bins.size()));
  add_to(bins[std::min(bin, bins.size() - 1)]);
  add_to(all);
  if (confidence >= kSure) add_to(sure);
}

double Calibration::error() const {
  double gaps = 0;
  for (const Band& bin : bins) gaps += std::abs(bin.confidence - static_cast<double>(bin.right));
  return all.answers == 0 ? 0 : gaps / static_cast<double>(all.answers);
}

}  // namespace arcbatt::arc
