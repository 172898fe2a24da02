#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <vector>

#ifdef ARCBATT_SANITIZE
#include <sanitizer/asan_interface.h>
#endif

namespace arcbatt::lang {

/// Bump allocation for values, which are all freed at once.
class Arena {
 public:
  /// `bytes` must be a multiple of 8.
  void* allocate(std::size_t bytes) {
    if (bytes + kGapBytes > left_) grow(bytes + kGapBytes);
    std::byte* const start = next_;
    next_ += bytes + kGapBytes;
    left_ -= bytes + kGapBytes;
    used_ += bytes;
    allow(start, bytes);
    return start;
  }

  /// Frees everything, and keeps the first block for the next values.
  void clear() {
    blocks_.resize(std::min<std::size_t>(blocks_.size(), 1));
    next_ = blocks_.empty() ? nullptr : blocks_.front().get();
    left_ = blocks_.empty() ? 0 : kBlockBytes;
    used_ = 0;
    forbid(next_, left_);
  }

  [[nodiscard]] std::size_t used() const { return used_; }

 private:
  static constexpr std::size_t kBlockBytes = std::size_t{1} << 20;

  // ASan sees a block as one object, unless it is told which bytes hold values.
#ifdef ARCBATT_SANITIZE
  static constexpr std::size_t kGapBytes = 16;
  static void allow(std::byte* start, std::size_t size) {
    __asan_unpoison_memory_region(start, size);
  }
  static void forbid(std::byte* start, std::size_t size) {
    __asan_poison_memory_region(start, size);
  }
#else
  static constexpr std::size_t kGapBytes = 0;
  static void allow(std::byte* /*start*/, std::size_t /*size*/) {}
  static void forbid(std::byte* /*start*/, std::size_t /*size*/) {}
#endif

  struct Free {
    void operator()(std::byte* block) const { ::operator delete(block); }
  };

  void grow(std::size_t bytes) {
    left_ = std::max(bytes, kBlockBytes);
    next_ = blocks_.emplace_back(static_cast<std::byte*>(::operator new(left_))).get();
    forbid(next_, left_);
  }

  std::vector<std::unique_ptr<std::byte, Free>> blocks_;
  std::byte* next_ = nullptr;
  std::size_t left_ = 0;
  std::size_t used_ = 0;
};

}  // namespace arcbatt::lang
