#pragma once

#include <array>
#include <cstdint>

namespace arcbatt::arc {

/// How well confidences foretell which answers are right.
struct Calibration {
  static constexpr double kSure = 0.9;

  struct Band {
    std::uint64_t answers = 0;
    std::uint64_t right = 0;
    double confidence = 0;  ///< Their sum.
  };

  std::array<Band, 5> bins{};  ///< Of equal width, from 0 to 1.
  Band sure;                   ///< From `kSure` up.
  Band all;

  /// An answer of no confidence is only a stand-in, and would flatter the figures: it is left out.
  void add(double confidence, bool is_right);
  /// The mean over the answers of the gap between their bin's confidence and its share right.
  [[nodiscard]] double error() const;
};

}  // namespace arcbatt::arc
