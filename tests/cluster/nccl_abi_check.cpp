// Holds nccl_abi.hpp to the real header, where the toolkit has one. It is checked by compiling.
#if __has_include(<nccl.h>) && __has_include(<cuda_runtime.h>)
#include <nccl.h>

#if NCCL_VERSION_CODE >= 21700
#include "cluster/nccl_abi.hpp"

namespace arcbatt::cluster::nccl {

static_assert(kSuccess == ncclSuccess && kInProgress == ncclInProgress);
static_assert(kUint8 == ncclUint8 && kUint64 == ncclUint64 && kSum == ncclSum);
static_assert(sizeof(UniqueId) == sizeof(ncclUniqueId));

constexpr ncclConfig_t kDefaults = NCCL_CONFIG_INITIALIZER;
static_assert(Config().magic == kDefaults.magic && Config::kUnset == NCCL_CONFIG_UNDEF_INT);
static_assert(Config().version == NCCL_VERSION(2, 17, 0));
static_assert(offsetof(Config, magic) == offsetof(ncclConfig_t, magic));
static_assert(offsetof(Config, version) == offsetof(ncclConfig_t, version));
static_assert(offsetof(Config, blocking) == offsetof(ncclConfig_t, blocking));
static_assert(offsetof(Config, cga_cluster_size) == offsetof(ncclConfig_t, cgaClusterSize));
static_assert(offsetof(Config, min_ctas) == offsetof(ncclConfig_t, minCTAs));
static_assert(offsetof(Config, max_ctas) == offsetof(ncclConfig_t, maxCTAs));
static_assert(offsetof(Config, net_name) == offsetof(ncclConfig_t, netName));

template <typename R, typename... A, typename S, typename... B>
constexpr bool same_sizes(R (* /*ours*/)(A...), S (* /*theirs*/)(B...)) {
  return sizeof(R) == sizeof(S) && ((sizeof(A) == sizeof(B)) && ...);  // NOLINT(bugprone-sizeof-*)
}

template <typename Ours, typename Theirs>
constexpr bool kAlike = same_sizes(static_cast<Ours*>(nullptr), static_cast<Theirs*>(nullptr));

static_assert(kAlike<GetUniqueId, decltype(ncclGetUniqueId)>);
static_assert(kAlike<CommInitRankConfig, decltype(ncclCommInitRankConfig)>);
static_assert(kAlike<CommGetAsyncError, decltype(ncclCommGetAsyncError)>);
static_assert(kAlike<CommAbort, decltype(ncclCommAbort)>);
static_assert(kAlike<GetErrorString, decltype(ncclGetErrorString)>);
static_assert(kAlike<Broadcast, decltype(ncclBroadcast)>);
static_assert(kAlike<AllReduce, decltype(ncclAllReduce)>);

}  // namespace arcbatt::cluster::nccl

#endif
#endif
