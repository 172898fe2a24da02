#pragma once

// The part of CUDA that arcbatt uses, for a C++ compiler. See emulator.hpp.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <tuple>
#include <utility>

#include "tests/emulator/library/warp.hpp"

#define CUDART_VERSION 12080
#define __host__
#define __device__
#define __global__
#define __launch_bounds__(...)
#define __forceinline__ inline __attribute__((always_inline))
// Blocks run one at a time.
#define __shared__ static

// Device code.

#define threadIdx (::arcbatt::emulator::running_thread())
#define blockIdx (::arcbatt::emulator::running_block())
#define blockDim (::arcbatt::emulator::block_size())
#define gridDim (::arcbatt::emulator::grid_size())

__forceinline__ void __syncwarp(unsigned mask = ~0U) {
  arcbatt::emulator::meet(arcbatt::emulator::Collective::kSync, mask, 0, 0);
}
__forceinline__ unsigned __ballot_sync(unsigned mask, int predicate) {
  return arcbatt::emulator::meet(arcbatt::emulator::Collective::kBallot, mask, predicate, 0);
}
__forceinline__ int __any_sync(unsigned mask, int predicate) {
  return arcbatt::emulator::meet(arcbatt::emulator::Collective::kAny, mask, predicate, 0);
}
__forceinline__ unsigned __shfl_sync(unsigned mask, unsigned value, int source) {
  return arcbatt::emulator::meet(arcbatt::emulator::Collective::kShuffle, mask, value, source);
}
__forceinline__ unsigned __shfl_xor_sync(unsigned mask, unsigned value, int flip) {
  return __shfl_sync(mask, value, static_cast<int>(threadIdx.x) ^ flip);
}

inline unsigned __brev(unsigned word) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 32; ++bit) reversed |= (word >> bit & 1) << (31 - bit);
  return reversed;
}

/// Counts calls, so it differs between lanes as it may on a card.
inline long long clock64() {
  static long long calls = 0;
  return ++calls;
}

/// Lanes change over only at collectives, so every statement is atomic.
template <class T>
T atomicAdd(T* counter, std::type_identity_t<T> amount) {
  return std::exchange(*counter, *counter + amount);
}
template <class T>
T atomicMax(T* place, std::type_identity_t<T> value) {
  return std::exchange(*place, value > *place ? value : *place);
}
template <class T>
T atomicCAS(T* place, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  return std::exchange(*place, *place == expected ? value : *place);
}

// Host code.

enum cudaError_t {
  cudaSuccess = 0,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInsufficientDriver = 35,
  cudaErrorNoDevice = 100,
  cudaErrorInvalidDevice = 101,
  cudaErrorNotReady = 600,
  cudaErrorLaunchFailure = 719,
};
enum cudaMemcpyKind {
  cudaMemcpyHostToDevice = 1,
  cudaMemcpyDeviceToHost = 2,
  cudaMemcpyDeviceToDevice = 3,
};
enum cudaDeviceAttr { cudaDevAttrMultiProcessorCount = 16 };
constexpr unsigned cudaStreamNonBlocking = 1;
constexpr unsigned cudaEventDisableTiming = 2;

using cudaStream_t = struct CUstream_st*;
using cudaEvent_t = struct CUevent_st*;

struct dim3 {
  /// One dimension only.
  dim3(unsigned size = 1) : x(size) {}
  unsigned x;
};

struct cudaUUID_t {
  char bytes[16];
};

struct cudaDeviceProp {
  char name[256];
  cudaUUID_t uuid;
  std::size_t totalGlobalMem;
  int major;
  int minor;
  int multiProcessorCount;
};

struct cudaFuncAttributes {
  int maxThreadsPerBlock;
};

const char* cudaGetErrorString(cudaError_t error);
cudaError_t cudaGetLastError();
cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int ordinal);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int ordinal);
cudaError_t cudaSetDevice(int ordinal);
cudaError_t cudaDeviceSynchronize();

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total);
cudaError_t cudaMalloc(void** pointer, std::size_t bytes);
cudaError_t cudaMallocHost(void** pointer, std::size_t bytes);
cudaError_t cudaFree(void* pointer);
cudaError_t cudaFreeHost(void* pointer);
cudaError_t cudaMemcpy(void* target, const void* source, std::size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemcpyAsync(void* target, const void* source, std::size_t bytes,
                            cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t cudaMemsetAsync(void* target, int value, std::size_t bytes, cudaStream_t stream);

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamQuery(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags = 0);

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventQuery(cudaEvent_t event);

namespace arcbatt::emulator {
cudaError_t status();
cudaError_t launch(std::function<void()> body, unsigned blocks, unsigned threads,
                   cudaStream_t stream);
}  // namespace arcbatt::emulator

template <class... Parameters>
cudaError_t cudaLaunchKernel(void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
                             void** addresses, std::size_t /*shared_bytes*/, cudaStream_t stream) {
  const auto arguments = [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    return std::tuple<Parameters...>(*static_cast<Parameters*>(addresses[kIndex])...);
  }
  (std::index_sequence_for<Parameters...>{});
  return arcbatt::emulator::launch([=] { std::apply(kernel, arguments); }, blocks.x, threads.x,
                                   stream);
}

template <class Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, Kernel* /*kernel*/) {
  attributes->maxThreadsPerBlock = arcbatt::emulator::kMaxThreadsPerBlock;
  return arcbatt::emulator::status();
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel /*kernel*/,
                                                          int /*threads*/,
                                                          std::size_t /*shared_bytes*/) {
  *blocks = 1;
  return arcbatt::emulator::status();
}
