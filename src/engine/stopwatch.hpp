#pragma once

#include <chrono>
#include <cstdint>

namespace arcbatt::engine {

class Stopwatch {
 public:
  /// Nanoseconds since the start or the last lap.
  std::uint64_t lap() {
    const auto before = last_;
    last_ = std::chrono::steady_clock::now();
    return std::chrono::nanoseconds(last_ - before).count();
  }

  /// When the last lap ended.
  [[nodiscard]] std::chrono::steady_clock::time_point now() const { return last_; }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace arcbatt::engine
