#pragma once

#include <chrono>
#include <cstddef>
#include <thread>

#include "engine/watchdog.hpp"
#include "kernels/gpu_device.hpp"

namespace arcbatt::engine {

/// Keeps a card's queue full until `count` jobs have run, and checks the watchdog meanwhile.
///
/// `make(first, size)` gives a slice, and `collect(first, finished)` gets the slices in order.
/// `idle()` does a little other work while the card runs, and returns whether it found any.
template <class Make, class Collect, class Idle>
void feed_card(kernels::TapeQueue& queue, Watchdog& watchdog, std::size_t count,
               bool returns_outputs, Make make, Collect collect, Idle idle) {
  try {
    for (std::size_t started = 0, collected = 0; collected < count;) {
      while (started < count && queue.running() < kernels::TapeQueue::kDepth) {
        const std::size_t size = queue.make_room(count - started, returns_outputs);
        if (size == 0) break;
        queue.start(make(started, size));
        started += size;
      }
      do {
        watchdog.check(Clock::now());
        if (!idle()) std::this_thread::yield();
      } while (!queue.is_ready());
      const kernels::TapeQueue::Finished finished = queue.finish();
      collect(collected, finished);
      collected += finished.results.size();
    }
  } catch (...) {
    queue.abandon();
    throw;
  }
}

}  // namespace arcbatt::engine
