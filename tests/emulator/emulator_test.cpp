#include "tests/emulator/emulator.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <vector>

#include "kernels/cuda/buffer.hpp"

namespace arcbatt::emulator {
namespace {

using kernels::cuda::DeviceBuffer;
using kernels::cuda::PinnedBuffer;
using kernels::cuda::Stream;
using Words = std::vector<unsigned>;

constexpr unsigned kAll = ~0U;

__global__ void number_threads(unsigned* out) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  out[index] = index + 1000 * gridDim.x;
}

template <bool kSync>
__global__ void read_neighbor(unsigned* out) {
  out[threadIdx.x] = 1;
  if constexpr (kSync) __syncwarp();
  out[32 + threadIdx.x] = out[(threadIdx.x + 1) % 32];
}

__global__ void take_tickets(unsigned* out) { out[1 + atomicAdd(out, 1)] = threadIdx.x; }

__global__ void different_collectives(unsigned* /*out*/) {
  if (threadIdx.x == 7) __syncwarp();
  __ballot_sync(kAll, 1);
}

__global__ void different_sites(unsigned* out) {
  if (threadIdx.x < 16) {
    out[0] = __ballot_sync(kAll, 1);
  } else {
    out[1] = __ballot_sync(kAll, 0);
  }
}

__global__ void early_exit(unsigned* /*out*/) {
  if (threadIdx.x != 31) __syncwarp();
}

__global__ void partial_mask(unsigned* /*out*/) { __syncwarp(0xFFFF); }

__global__ void write_past_end(unsigned* out) { out[33 + threadIdx.x] = 0; }

/// Runs `kernel` on zeroed words and gives them back.
Words run(void (*kernel)(unsigned*), unsigned blocks = 1, unsigned threads = 32,
          std::size_t count = 64) {
  Stream stream;
  DeviceBuffer buffer;
  auto* device = buffer.reserve<unsigned>(count);
  Words words(count);
  stream.zero(device, count);
  stream.launch(kernel, blocks, threads, device);
  stream.download(words.data(), device, count);
  return words;
}

template <class Action>
std::string fault_of(Action action) {
  try {
    action();
  } catch (const Fault& fault) {
    return fault.what();
  }
  return "no fault";
}

class Emulator : public testing::Test {
  void SetUp() override { configure({}); }
};

TEST_F(Emulator, RunsEveryThreadOfEveryBlock) {
  const Words words = run(number_threads, 3, 64, 192);
  for (unsigned k = 0; k < 192; ++k) EXPECT_EQ(words[k], 3000 + k);
}

TEST_F(Emulator, ShowsAMissingSync) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    configure({.seed = seed});
    EXPECT_EQ(run(read_neighbor<true>), Words(64, 1));
    EXPECT_NE(run(read_neighbor<false>), Words(64, 1));
  }
}

TEST_F(Emulator, OrdersLanesBySeed) {
  std::set<Words> orders;
  for (const std::uint64_t seed : {1, 2, 3, 1, 2}) {
    configure({.seed = seed});
    orders.insert(run(take_tickets));
  }
  EXPECT_EQ(orders.size(), 3U);
}

TEST_F(Emulator, CatchesDivergence) {
  const std::string start = "lanes diverged in block 0: thread 0 waits at a ";
  EXPECT_EQ(fault_of([] { run(different_collectives); }),
            start + "ballot, but thread 7 waits at a sync");
  EXPECT_EQ(fault_of([] { run(different_sites); }),
            start + "ballot, but thread 16 waits at a ballot elsewhere");
  EXPECT_EQ(fault_of([] { run(early_exit); }), start + "sync, but thread 31 has exited");
  EXPECT_THROW(run(partial_mask), Fault);
  EXPECT_EQ(run(read_neighbor<true>), Words(64, 1));
}

TEST_F(Emulator, CatchesBadLaunchesAndOffBoardValueWrites) {
  EXPECT_THROW(run(number_threads, 0, 32), Fault);
  EXPECT_THROW(run(number_threads, 1, 33), Fault);
  EXPECT_EQ(fault_of([] { run(write_past_end); }), "a kernel wrote outside an allocation of 256");
}

TEST_F(Emulator, StartsMemoryAsGarbageAndChecksCopies) {
  Stream stream;
  DeviceBuffer buffer;
  auto* device = buffer.reserve<unsigned>(16);
  Words host(17);
  stream.download(host.data(), device, 16);
  EXPECT_EQ(std::set(host.begin(), host.end()).size(), 17U);
  EXPECT_THROW(stream.upload(device, host.data(), 17), Fault);
  EXPECT_THROW(stream.download(host.data(), device + 1, 16), Fault);
  EXPECT_THROW(stream.upload(host.data(), device, 16), Fault);
  EXPECT_THROW(stream.download(device, host.data(), 16), Fault);
  EXPECT_THROW(cudaFreeHost(device), Fault);
}

TEST_F(Emulator, DefersWorkUntilItIsWaitedFor) {
  Stream first;
  Stream second;
  DeviceBuffer buffer;
  PinnedBuffer pinned;
  auto* device = buffer.reserve<unsigned>(32);
  auto* host = pinned.reserve<unsigned>(32);
  host[5] = 0;
  first.launch(number_threads, 1, 32, device);
  second.download(host, device, 32);
  EXPECT_EQ(host[5], 0U);
  second.wait();
  EXPECT_NE(host[5], 1005U);

  cudaEvent_t event = nullptr;
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaEventRecord(event, first.handle());
  cudaStreamWaitEvent(second.handle(), event);
  second.download(host, device, 32);
  EXPECT_EQ(cudaStreamQuery(second.handle()), cudaErrorNotReady);
  second.wait();
  EXPECT_EQ(host[5], 1005U);
  EXPECT_EQ(cudaEventQuery(event), cudaSuccess);
  cudaEventDestroy(event);
}

TEST_F(Emulator, LimitsMemory) {
  configure({.free_bytes = 1000, .max_allocation = 700});
  DeviceBuffer first;
  DeviceBuffer second;
  EXPECT_THROW(first.reserve<char>(701), kernels::DeviceMemoryError);
  first.reserve<char>(700);
  std::size_t free = 0;
  std::size_t total = 0;
  cudaMemGetInfo(&free, &total);
  EXPECT_EQ(free, 300U);
  EXPECT_THROW(second.reserve<char>(301), kernels::DeviceMemoryError);
  EXPECT_EQ(counters().failed_allocations, 2U);
}

TEST_F(Emulator, FailsOneLaunchAndEverythingAfterIt) {
  configure({.fail_launch = 2});
  EXPECT_EQ(run(number_threads)[0], 1000U);
  EXPECT_THROW(run(number_threads), kernels::DeviceError);
  EXPECT_EQ(cudaGetLastError(), cudaErrorLaunchFailure);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorLaunchFailure);
}

TEST_F(Emulator, ReadsSettingsFromTheEnvironment) {
  setenv("ARCBATT_EMULATOR_CARDS", "3", 1);
  setenv("ARCBATT_EMULATOR_FAIL_LAUNCH", "7", 1);
  EXPECT_EQ(settings_from_environment().cards, 3);
  EXPECT_EQ(settings_from_environment().fail_launch, 7U);
  setenv("ARCBATT_EMULATOR_CARDS", "two", 1);
  EXPECT_THROW(settings_from_environment(), Fault);
  unsetenv("ARCBATT_EMULATOR_CARDS");
  unsetenv("ARCBATT_EMULATOR_FAIL_LAUNCH");
}

}  // namespace
}  // namespace arcbatt::emulator
