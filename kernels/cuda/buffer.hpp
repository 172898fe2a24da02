#pragma once

#include <cstddef>
#include <utility>

#include "kernels/cuda/runtime.hpp"

namespace arcbatt::kernels::cuda {

enum class Memory : bool { kDevice, kPinned };

/// Untyped memory that only grows, because allocating costs more than a launch.
template <Memory kMemory>
class Buffer {
 public:
  Buffer() = default;
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { release(); }

  std::size_t bytes() const { return bytes_; }

  /// What lies `offset` bytes in.
  template <class T>
  T* data(std::size_t offset = 0) const {
    return reinterpret_cast<T*>(static_cast<std::byte*>(data_) + offset);
  }

  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
  }

  /// Room for `count` values. Growing loses the contents, and a failure leaves the buffer empty.
  template <class T>
  T* reserve(std::size_t count) {
    if (count * sizeof(T) > bytes_) allocate(count * sizeof(T));
    return static_cast<T*>(data_);
  }

  void release() {
    if (data_ == nullptr) return;
    // Freeing fails only on a card whose error another call reports.
    kMemory == Memory::kDevice ? cudaFree(data_) : cudaFreeHost(data_);
    data_ = nullptr;
    bytes_ = 0;
  }

 private:
  void allocate(std::size_t bytes) {
    release();
    void* data = nullptr;
    if constexpr (kMemory == Memory::kDevice) {
      check(cudaMalloc(&data, bytes), "allocate memory on the card");
    } else {
      check(cudaMallocHost(&data, bytes), "allocate pinned memory");
    }
    data_ = data;
    bytes_ = bytes;
  }

  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

using DeviceBuffer = Buffer<Memory::kDevice>;
/// Host memory that copies can reach while the host works on.
using PinnedBuffer = Buffer<Memory::kPinned>;

}  // namespace arcbatt::kernels::cuda
