// The search's kernels on a card.

#include <algorithm>

#include "kernels/cuda/card_device.hpp"
#include "kernels/cuda/lanes.hpp"
#include "kernels/search/units.hpp"

namespace arcbatt::kernels::cuda {
namespace {

using search::Kernel;
using search::Word;

constexpr unsigned kSearchWarpsPerBlock = 2;
constexpr unsigned kSearchThreads = kSearchWarpsPerBlock * kSide;
/// As many as sm_75 holds. Each has its own scratch memory.
constexpr unsigned kWarpsPerMultiprocessor = 32;

/// The cost of units is skewed, so each warp stays and draws one after another.
template <Kernel kKernel>
__global__ void __launch_bounds__(kSearchThreads, kWarpsPerMultiprocessor / kSearchWarpsPerBlock)
    search_kernel(const search::Launch launch, search::Scratch* scratch, Word* drawn) {
  search::Scratch& own = scratch[blockIdx.x * kSearchWarpsPerBlock + threadIdx.x / kSide];
  for (Word unit = 0; (unit = launch.first + WarpLanes::fetch_add(drawn, 1)) < launch.end;) {
    search::run_unit<kKernel, WarpLanes, WarpLanes>(launch, unit, own);
  }
}

class CardSearchDevice final : public SearchDevice {
 public:
  explicit CardSearchDevice(int ordinal) : ordinal_(ordinal) {
    int multiprocessors = 0;
    check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, ordinal),
          "describe the card");
    warps_ = kWarpsPerMultiprocessor * static_cast<unsigned>(multiprocessors);
    scratch_.reserve<search::Scratch>(warps_);
    drawn_.reserve<Word>(1);
  }

  [[nodiscard]] bool is_card() const override { return true; }

  Memory allocate(std::size_t bytes) override {
    select_card(ordinal_);
    auto buffer = std::make_shared<DeviceBuffer>();
    std::byte* const memory = buffer->reserve<std::byte>(bytes);
    return {memory, [buffer](std::byte* /*memory*/) { buffer->release(); }};
  }

  void write(void* target, const void* source, std::size_t bytes) override {
    select_card(ordinal_);
    stream_.upload(static_cast<std::byte*>(target), static_cast<const std::byte*>(source), bytes);
    stream_.wait();
  }

  void read(void* target, const void* source, std::size_t bytes) override {
    select_card(ordinal_);
    stream_.download(static_cast<std::byte*>(target), static_cast<const std::byte*>(source), bytes);
    stream_.wait();
  }

  void zero(void* target, std::size_t bytes) override {
    select_card(ordinal_);
    stream_.zero(static_cast<std::byte*>(target), bytes);
    stream_.wait();
  }

  void run(const search::Launch& launch) override {
    select_card(ordinal_);
    switch (launch.kernel) {
      case Kernel::kEnumerate: return start<Kernel::kEnumerate>(launch);
      case Kernel::kResolve: return start<Kernel::kResolve>(launch);
      case Kernel::kProject: return start<Kernel::kProject>(launch);
      case Kernel::kIndex: return start<Kernel::kIndex>(launch);
      case Kernel::kSift: return start<Kernel::kSift>(launch);
      case Kernel::kWeigh: return start<Kernel::kWeigh>(launch);
    }
  }

 private:
  template <Kernel kKernel>
  void start(const search::Launch& launch) {
    const unsigned warps = std::min(warps_, launch.end - launch.first);
    stream_.zero(drawn_.data<Word>(), 1);
    stream_.launch(search_kernel<kKernel>,
                   (warps + kSearchWarpsPerBlock - 1) / kSearchWarpsPerBlock, kSearchThreads,
                   launch, scratch_.data<search::Scratch>(), drawn_.data<Word>());
    stream_.wait();
  }

  int ordinal_;
  unsigned warps_ = 0;
  Stream stream_;
  DeviceBuffer scratch_;
  DeviceBuffer drawn_;
};

}  // namespace

SearchDevice& CardDevice::search() {
  select_card(ordinal_);
  if (!search_) search_ = std::make_unique<CardSearchDevice>(ordinal_);
  return *search_;
}

}  // namespace arcbatt::kernels::cuda
