#pragma once

#include <array>
#include <climits>
#include <cstddef>

// The part of NCCL's binary interface that is used, so that building needs no nccl.h. Where there
// is one, tests/cluster/nccl_abi_check.cpp holds this file to it.
namespace arcbatt::cluster::nccl {

using Result = int;
constexpr Result kSuccess = 0;
constexpr Result kInProgress = 7;

constexpr int kUint8 = 1;
constexpr int kUint64 = 5;
constexpr int kSum = 0;

using Comm = void*;
using Stream = void*;

struct UniqueId {
  std::array<char, 128> bytes;
};

/// `ncclConfig_t` as of 2.17. NCCL reads `size` bytes at most, and has defaults for later members.
struct Config {
  static constexpr int kUnset = INT_MIN;

  std::size_t size = sizeof(Config);
  unsigned magic = 0xcafebeef;
  unsigned version = 21700;
  int blocking = 0;
  int cga_cluster_size = kUnset;
  int min_ctas = kUnset;
  int max_ctas = kUnset;
  const char* net_name = nullptr;
};

using GetUniqueId = Result(UniqueId* id);
using CommInitRankConfig = Result(Comm* comm, int ranks, UniqueId id, int rank, Config* config);
using CommGetAsyncError = Result(Comm comm, Result* state);
using CommAbort = Result(Comm comm);
using GetErrorString = const char*(Result result);
using Broadcast = Result(const void* from, void* to, std::size_t count, int type, int root,
                         Comm comm, Stream stream);
using AllReduce = Result(const void* from, void* to, std::size_t count, int type, int operation,
                         Comm comm, Stream stream);

}  // namespace arcbatt::cluster::nccl
