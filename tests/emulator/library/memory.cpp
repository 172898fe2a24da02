// Allocations and copies.

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "tests/emulator/library/machine.hpp"
#include "tests/emulator/library/random.hpp"

namespace arcbatt::emulator {
namespace {

constexpr std::size_t kGuardBytes = 256;  // Also CUDA's alignment.
constexpr std::byte kGuard{0xA5};

enum class Space : std::uint8_t { kPageable, kPinned, kDevice };

struct Allocation {
  std::size_t bytes;
  Space space;
  int card;
};

/// Never destroyed, since a static device may free its buffers at exit.
auto& allocations() {
  static auto* all = new std::map<const std::byte*, Allocation>;
  return *all;
}

std::size_t free_bytes() {
  std::size_t left = machine().settings.free_bytes;
  for (const auto& [start, allocation] : allocations()) {
    if (allocation.space == Space::kDevice && allocation.card == machine().card) {
      left -= std::min(left, allocation.bytes);
    }
  }
  return left;
}

cudaError_t allocate(void** pointer, std::size_t bytes, Space space) {
  const std::size_t padded = (bytes / kGuardBytes + 3) * kGuardBytes;
  auto* memory = static_cast<std::byte*>(std::aligned_alloc(kGuardBytes, padded));
  if (memory == nullptr) return report(cudaErrorMemoryAllocation);
  std::byte* start = memory + kGuardBytes;
  Random random(machine().settings.seed + bytes);
  std::generate_n(reinterpret_cast<std::uint32_t*>(start), bytes / 4 + 1,
                  [&] { return random.next(); });
  std::fill_n(memory, kGuardBytes, kGuard);
  std::fill_n(start + bytes, kGuardBytes, kGuard);
  allocations()[start] = {bytes, space, machine().card};
  *pointer = start;
  return cudaSuccess;
}

cudaError_t release(void* pointer, Space space) {
  if (pointer == nullptr) return status();
  const cudaError_t error = cudaDeviceSynchronize();
  const auto found = allocations().find(static_cast<std::byte*>(pointer));
  if (found == allocations().end() || found->second.space != space) {
    throw Fault("freeing what the matching call did not allocate");
  }
  allocations().erase(found);
  std::free(static_cast<std::byte*>(pointer) - kGuardBytes);
  return error;
}

/// Throws if the range starts in an allocation and leaves it.
Space space_of(const void* pointer, std::size_t bytes) {
  const auto* first = static_cast<const std::byte*>(pointer);
  const auto after = allocations().upper_bound(first);
  if (after == allocations().begin()) return Space::kPageable;
  const auto& [start, allocation] = *std::prev(after);
  const auto offset = static_cast<std::size_t>(first - start);
  if (offset >= allocation.bytes + kGuardBytes) return Space::kPageable;
  if (offset + bytes > allocation.bytes) {
    throw Fault(std::to_string(bytes) + " bytes at offset " + std::to_string(offset) +
                " overrun an allocation of " + std::to_string(allocation.bytes));
  }
  return allocation.space;
}

void require_side(Space space, bool on_device) {
  if ((space == Space::kDevice) == on_device) return;
  throw Fault(on_device ? "host memory where device memory is needed"
                        : "device memory where host memory is needed");
}

}  // namespace

void check_guards() {
  const auto intact = [](const std::byte* guard) {
    return std::all_of(guard, guard + kGuardBytes, [](std::byte b) { return b == kGuard; });
  };
  for (const auto& [start, allocation] : allocations()) {
    if (intact(start - kGuardBytes) && intact(start + allocation.bytes)) continue;
    // Mended, so that the launches after this one are not blamed.
    auto* memory = const_cast<std::byte*>(start);
    std::fill_n(memory - kGuardBytes, kGuardBytes, kGuard);
    std::fill_n(memory + allocation.bytes, kGuardBytes, kGuard);
    throw Fault("a kernel wrote outside an allocation of " + std::to_string(allocation.bytes));
  }
}

}  // namespace arcbatt::emulator

using namespace arcbatt::emulator;

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *free = free_bytes();
  *total = machine().settings.free_bytes;
  return status();
}

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  if (status() != cudaSuccess) return status();
  if (bytes > machine().settings.max_allocation || bytes > free_bytes()) {
    ++machine().counters.failed_allocations;
    return report(cudaErrorMemoryAllocation);
  }
  return allocate(pointer, bytes, Space::kDevice);
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
  return status() != cudaSuccess ? status() : allocate(pointer, bytes, Space::kPinned);
}

cudaError_t cudaFree(void* pointer) { return release(pointer, Space::kDevice); }
cudaError_t cudaFreeHost(void* pointer) { return release(pointer, Space::kPinned); }

cudaError_t cudaMemcpyAsync(void* target, const void* source, std::size_t bytes,
                            cudaMemcpyKind kind, cudaStream_t stream) {
  if (bytes == 0) return status();
  const Space to = space_of(target, bytes);
  const Space from = space_of(source, bytes);
  require_side(to, kind != cudaMemcpyDeviceToHost);
  require_side(from, kind != cudaMemcpyHostToDevice);
  if (kind == cudaMemcpyHostToDevice) machine().counters.bytes_uploaded += bytes;
  if (kind == cudaMemcpyDeviceToHost) machine().counters.bytes_downloaded += bytes;

  // CUDA is done with pageable memory when the call returns, and with pinned memory only later.
  if (from == Space::kPageable) {
    const auto* first = static_cast<const std::byte*>(source);
    return enqueue(stream, [target, staged = std::vector(first, first + bytes)] {
      std::memcpy(target, staged.data(), staged.size());
    });
  }
  enqueue(stream, [=] { std::memcpy(target, source, bytes); });
  return to == Space::kPageable ? cudaStreamSynchronize(stream) : status();
}

cudaError_t cudaMemcpy(void* target, const void* source, std::size_t bytes, cudaMemcpyKind kind) {
  cudaMemcpyAsync(target, source, bytes, kind, nullptr);
  return cudaStreamSynchronize(nullptr);
}

cudaError_t cudaMemsetAsync(void* target, int value, std::size_t bytes, cudaStream_t stream) {
  if (bytes == 0) return status();
  require_side(space_of(target, bytes), true);
  return enqueue(stream, [=] { std::memset(target, value, bytes); });
}
