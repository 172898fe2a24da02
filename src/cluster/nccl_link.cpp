#include "cluster/nccl_link.hpp"

#include <stdexcept>

#ifdef ARCBATT_NCCL

#include <cuda_runtime.h>
#include <dlfcn.h>

#include <atomic>
#include <chrono>
#include <thread>

namespace arcbatt::cluster {
namespace {

void check_cuda(cudaError_t error, const char* call) {
  if (error == cudaSuccess) return;
  throw std::runtime_error(std::string(call) + ": " + cudaGetErrorString(error));
}

template <typename Function>
void look_up(void* library, const char* name, Function*& function) {
  function = reinterpret_cast<Function*>(dlsym(library, name));
  if (function != nullptr) return;
  throw std::runtime_error(std::string("the library has no ") + name +
                           "; NCCL 2.14 or later is needed");
}

class CudaNcclLink final : public NcclLink {
 public:
  void open(const std::string& library, int card) override {
    // It is never unloaded, since its threads can outlive a communicator.
    void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle == nullptr) throw std::runtime_error(dlerror());
    look_up(handle, "ncclGetErrorString", error_string_);
    look_up(handle, "ncclGetUniqueId", get_unique_id_);
    look_up(handle, "ncclCommInitRankConfig", init_rank_);
    look_up(handle, "ncclCommGetAsyncError", async_error_);
    look_up(handle, "ncclCommAbort", abort_);
    look_up(handle, "ncclBroadcast", broadcast_);
    look_up(handle, "ncclAllReduce", all_reduce_);
    check_cuda(cudaSetDevice(card), "cudaSetDevice");
    check_cuda(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "cudaStreamCreate");
  }

  nccl::UniqueId make_id() override {
    nccl::UniqueId id{};
    check(get_unique_id_(&id), "ncclGetUniqueId");
    return id;
  }

  void join(const nccl::UniqueId& id, int rank, int ranks) override {
    nccl::Config config;
    is_first_ = rank == 0;
    settle(init_rank_(&comm_, ranks, id, rank, &config), "ncclCommInitRankConfig");
  }

  void broadcast(std::span<std::byte> bytes) override {
    reserve(bytes.size());
    if (is_first_) upload(bytes);
    complete(broadcast_(sent_, received_, bytes.size(), nccl::kUint8, 0, comm_, stream_),
             "ncclBroadcast");
    download(bytes);
  }

  void sum(std::span<std::uint64_t> counters) override {
    reserve(counters.size_bytes());
    upload(std::as_bytes(counters));
    complete(
        all_reduce_(sent_, received_, counters.size(), nccl::kUint64, nccl::kSum, comm_, stream_),
        "ncclAllReduce");
    download(std::as_writable_bytes(counters));
  }

  void close() override {
    // Aborting suits a sound communicator too: all ranks have agreed that its work is done.
    if (comm_ != nullptr) abort_(comm_);
    release();
    if (stream_ != nullptr) cudaStreamDestroy(stream_);
  }

  void cancel() override { cancelled_ = true; }

 private:
  void check(nccl::Result result, const char* call) const {
    if (result == nccl::kSuccess) return;
    throw std::runtime_error(std::string(call) + ": " + error_string_(result));
  }

  void nap() const {
    if (cancelled_) throw std::runtime_error("cancelled");
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }

  /// A call on a non-blocking communicator has not happened until its state leaves `kInProgress`.
  void settle(nccl::Result result, const char* call) const {
    if (result != nccl::kInProgress) check(result, call);
    for (;; nap()) {
      check(async_error_(comm_, &result), "ncclCommGetAsyncError");
      if (result != nccl::kInProgress) return check(result, call);
    }
  }

  /// Waits for a collective to be queued, then to have run. After a network error it never would.
  void complete(nccl::Result result, const char* call) const {
    settle(result, call);
    for (;; nap()) {
      const cudaError_t state = cudaStreamQuery(stream_);
      settle(nccl::kSuccess, call);
      if (state != cudaErrorNotReady) return check_cuda(state, call);
    }
  }

  void reserve(std::size_t size) {
    if (size <= capacity_) return;
    release();
    check_cuda(cudaMalloc(&sent_, size), "cudaMalloc");
    check_cuda(cudaMalloc(&received_, size), "cudaMalloc");
    capacity_ = size;
  }

  void release() {
    if (sent_ != nullptr) cudaFree(sent_);
    if (received_ != nullptr) cudaFree(received_);
    sent_ = received_ = nullptr;
    capacity_ = 0;
  }

  void upload(std::span<const std::byte> bytes) { copy(sent_, bytes.data(), bytes.size(), true); }
  void download(std::span<std::byte> bytes) { copy(bytes.data(), received_, bytes.size(), false); }

  void copy(void* to, const void* from, std::size_t size, bool to_card) {
    const auto direction = to_card ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    check_cuda(cudaMemcpyAsync(to, from, size, direction, stream_), "cudaMemcpyAsync");
    check_cuda(cudaStreamSynchronize(stream_), "cudaStreamSynchronize");
  }

  nccl::GetErrorString* error_string_ = nullptr;
  nccl::GetUniqueId* get_unique_id_ = nullptr;
  nccl::CommInitRankConfig* init_rank_ = nullptr;
  nccl::CommGetAsyncError* async_error_ = nullptr;
  nccl::CommAbort* abort_ = nullptr;
  nccl::Broadcast* broadcast_ = nullptr;
  nccl::AllReduce* all_reduce_ = nullptr;

  nccl::Comm comm_ = nullptr;
  bool is_first_ = false;
  cudaStream_t stream_ = nullptr;
  // Two buffers, so that even a one-rank communicator has to move the data.
  void* sent_ = nullptr;
  void* received_ = nullptr;
  std::size_t capacity_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace

std::shared_ptr<NcclLink> make_nccl_link() { return std::make_shared<CudaNcclLink>(); }

}  // namespace arcbatt::cluster

#else

namespace arcbatt::cluster {

std::shared_ptr<NcclLink> make_nccl_link() {
  throw std::logic_error("a rank has a card in a build without CUDA");
}

}  // namespace arcbatt::cluster

#endif
