#include "cluster/side_thread.hpp"

#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <utility>

namespace arcbatt::cluster {

struct SideThread::Queue {
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<std::packaged_task<void()>> calls;  ///< An empty one ends the thread.

  void push(std::packaged_task<void()> call) {
    const std::lock_guard lock(mutex);
    calls.push_back(std::move(call));
    changed.notify_one();
  }

  std::packaged_task<void()> pop() {
    std::unique_lock lock(mutex);
    changed.wait(lock, [this] { return !calls.empty(); });
    auto call = std::move(calls.front());
    calls.pop_front();
    return call;
  }
};

SideThread::SideThread()
    : queue_(std::make_shared<Queue>()), thread_([queue = queue_] {
        for (auto call = queue->pop(); call.valid(); call = queue->pop()) call();
      }) {}

SideThread::~SideThread() {
  queue_->push({});
  if (thread_.joinable()) thread_.join();
}

std::future<void> SideThread::post(std::function<void()> call) {
  std::packaged_task<void()> task(std::move(call));
  std::future<void> done = task.get_future();
  queue_->push(std::move(task));
  return done;
}

void SideThread::abandon() {
  thread_.detach();
  // The exit handlers of CUDA and NCCL could wait for the stuck call. This later one runs first.
  on_exit(
      [](int status, void* /*unused*/) {
        std::fflush(nullptr);
        std::_Exit(status);
      },
      nullptr);
}

}  // namespace arcbatt::cluster
