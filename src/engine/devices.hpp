#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "engine/options.hpp"
#include "engine/statistics.hpp"
#include "engine/stopwatch.hpp"
#include "kernels/cpu_device.hpp"

namespace arcbatt::engine {

enum class Kernel : std::uint8_t {
  kObjects,
  kForegroundPartition,
  kPalette,
  kOccurrences,
  kGravitate,
  kOrient,
  kShift,
  kCompare,
  kTapes,
  kCount,
};

/// The CPU and, perhaps, a card: which of them gets a batch, and what happens if the card fails.
class Devices {
 public:
  explicit Devices(const Options& options);

  [[nodiscard]] kernels::CpuDevice& cpu() const { return cpu_; }
  [[nodiscard]] kernels::Device* card() const { return card_.get(); }
  /// Why a card that was offered is not in use, or empty.
  [[nodiscard]] const std::string& note() const { return note_; }

  /// The CPU, for a single item that a solver is waiting for. No launch can repay that.
  kernels::CpuDevice& cpu_for(Kernel kernel) {
    ++counts_.cpu_kernel_calls;
    ++usage_[static_cast<std::size_t>(kernel)].calls;
    counts_.cpu_o_g_grids += kernel == Kernel::kObjects ? 1 : 0;
    return cpu_;
  }

  /// Calls `launch(device)` on the better device, and again on the CPU if the card fails.
  template <class Launch>
  void run(Kernel kernel, std::size_t items, Launch launch) {
    if (items == 0) return;
    if (prefers_card(kernel, items)) {
      try {
        Stopwatch watch;
        launch(*card_);
        return record(kernel, items, true, watch.lap());
      } catch (const kernels::DeviceError& error) {
        give_up_card(error);
      }
    }
    Stopwatch watch;
    launch(cpu_);
    record(kernel, items, false, watch.lap());
  }

  /// The hybrid `o_g`: where the card is chosen, it gets only the large grids.
  void objects(std::span<const kernels::ObjectsItem> items, kernels::MaskLists& out);

  void add_to(Statistics& statistics) const;

 private:
  /// Nanoseconds an item, on the CPU and on the card, for batches of about one size. 0: untried.
  using Costs = std::array<double, 2>;
  static constexpr std::size_t kKernels = static_cast<std::size_t>(Kernel::kCount);

  Costs& costs(Kernel kernel, std::size_t items);
  bool prefers_card(Kernel kernel, std::size_t items);
  void record(Kernel kernel, std::size_t items, bool on_card, std::uint64_t nanoseconds);
  void give_up_card(const kernels::DeviceError& error);

  Options options_;
  kernels::CpuDevice& cpu_;
  std::unique_ptr<kernels::Device> card_;
  std::string note_;
  std::array<std::array<Costs, 33>, kKernels> costs_{};
  std::array<CallProfile, kKernels> usage_{};
  Statistics counts_;
};

}  // namespace arcbatt::engine
