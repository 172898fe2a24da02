#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <vector>

namespace arcbatt::dsl {

/// Bump allocation for values, which are all freed at once.
class Arena {
 public:
  /// `bytes` must be a multiple of 8.
  void* allocate(std::size_t bytes) {
    if (bytes > left_) grow(bytes);
    std::byte* const start = next_;
    next_ += bytes;
    left_ -= bytes;
    used_ += bytes;
    return start;
  }

  /// Frees everything, and keeps the first block for the next values.
  void clear() {
    blocks_.resize(std::min<std::size_t>(blocks_.size(), 1));
    next_ = blocks_.empty() ? nullptr : blocks_.front().get();
    left_ = blocks_.empty() ? 0 : kBlockBytes;
    used_ = 0;
  }

  [[nodiscard]] std::size_t used() const { return used_; }

 private:
  static constexpr std::size_t kBlockBytes = std::size_t{1} << 20;

  struct Free {
    void operator()(std::byte* block) const { ::operator delete(block); }
  };

  void grow(std::size_t bytes) {
    left_ = std::max(bytes, kBlockBytes);
    next_ = blocks_.emplace_back(static_cast<std::byte*>(::operator new(left_))).get();
  }

  std::vector<std::unique_ptr<std::byte, Free>> blocks_;
  std::byte* next_ = nullptr;
  std::size_t left_ = 0;
  std::size_t used_ = 0;
};

}  // namespace arcbatt::dsl
