#include "cluster/group.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <thread>

namespace arcbatt::cluster {

void Group::keep_watch() const {
  if (watch_) watch_();
}

void Group::wait_until(const std::function<bool()>& done) {
  using Clock = std::chrono::steady_clock;
  constexpr Clock::duration kLongestNap = std::chrono::milliseconds(1);
  const auto start = Clock::now();
  while (!done()) {
    keep_watch();
    // Naps grow with the wait: a short one stays short, and a long one costs no CPU.
    std::this_thread::sleep_for(std::min((Clock::now() - start) / 8, kLongestNap));
  }
}

void Group::abort(int status) {
  abort_others(status);
  std::_Exit(status);
}

}  // namespace arcbatt::cluster
