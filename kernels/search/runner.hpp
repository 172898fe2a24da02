#pragma once

// The host's side of the search's kernels: launching them, and sharing out a device's memory.

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "kernels/search/format.hpp"
#include "kernels/search_device.hpp"

namespace arcbatt::kernels::search {

constexpr std::array<std::string_view, 6> kKernelNames = {"enumerate", "resolve", "project",
                                                          "index",     "sift",    "weigh"};

struct Usage {
  std::uint64_t launches = 0;
  std::uint64_t units = 0;
  std::uint64_t nanoseconds = 0;
};

/// Launches kernels on one device, and times them.
class Runner {
 public:
  explicit Runner(SearchDevice& device);

  [[nodiscard]] SearchDevice& device() const { return device_; }

  /// Runs units 0 to before `launch.end`, with `words` of their store in use. It asks `carries_on`
  /// every millisecond or so, and leaves the rest undone once that is false.
  Counters run(Launch launch, const std::function<bool()>& carries_on, Word words = 0);
  /// The item that won each of a store's first `records`.
  std::vector<Word> winners(const Store& store, Word records);

  template <class T>
  void write(T* target, std::span<const T> items) {
    if (!items.empty()) device_.write(target, items.data(), items.size_bytes());
  }
  template <class T>
  std::vector<T> read(const T* source, std::size_t count) {
    std::vector<T> items(count);
    if (count != 0) device_.read(items.data(), source, count * sizeof(T));
    return items;
  }

  std::array<Usage, kKernelNames.size()> usage{};  ///< By `Kernel`.

 private:
  SearchDevice& device_;
  SearchDevice::Memory counters_;
};

/// A bump allocator over some of a device's memory.
class Arena {
 public:
  /// What each allocation may take beyond its items.
  static constexpr std::size_t kOverhead = sizeof(Mask) + alignof(Mask);

  Arena(Runner& runner, std::byte* memory, std::size_t bytes)
      : runner_(&runner), next_(memory), end_(memory + bytes) {}

  [[nodiscard]] Runner& runner() const { return *runner_; }
  [[nodiscard]] std::size_t left() const { return end_ - next_; }

  /// Throws `std::length_error` if there is no room. A copy of the arena lends the same memory.
  template <class T>
  T* allocate(std::size_t count) {
    return reinterpret_cast<T*>(allocate_bytes(count * sizeof(T)));
  }
  template <class T>
  T* copy_of(const std::vector<T>& items) {
    T* const copy = allocate<T>(items.size());
    runner_->write(copy, std::span(items));
    return copy;
  }
  /// Takes back what lies after the first `count` of `items`.
  template <class T>
  void shorten(T* items, std::size_t count) {
    next_ = reinterpret_cast<std::byte*>(items);
    allocate<T>(count);
  }
  /// An empty store for up to `most` entries, `records` of them from one launch. The caller
  /// allocates its `words`.
  Store new_store(std::size_t most, std::size_t records);

 private:
  std::byte* allocate_bytes(std::size_t bytes);

  Runner* runner_;
  std::byte* next_;
  std::byte* end_;
};

}  // namespace arcbatt::kernels::search
