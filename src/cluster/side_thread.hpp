#pragma once

#include <functional>
#include <future>
#include <memory>
#include <thread>

namespace arcbatt::cluster {

/// Runs calls that may never return, in order, on one thread that can be left behind. It is one
/// thread throughout because NCCL keeps a communicator's pending work in thread-local storage.
class SideThread {
 public:
  SideThread();
  /// Waits for the calls that were posted, unless the thread was abandoned.
  ~SideThread();
  SideThread(const SideThread&) = delete;
  SideThread& operator=(const SideThread&) = delete;

  /// `call` must own all that it uses, since it can outlive the caller.
  std::future<void> post(std::function<void()> call);

  /// Stops waiting for the thread, now and when the process exits.
  void abandon();

 private:
  struct Queue;
  std::shared_ptr<Queue> queue_;
  std::thread thread_;
};

}  // namespace arcbatt::cluster
