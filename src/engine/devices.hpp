#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/stopwatch.hpp"
#include "engine/chooser.hpp"
#include "engine/options.hpp"
#include "engine/search_kernels.hpp"
#include "engine/statistics.hpp"
#include "kernels/cpu_device.hpp"
#include "kernels/gpu_device.hpp"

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
  kSearch,  ///< All of the search's, as they share their values.
  kTapes,
  kOperations,  ///< Tapes on resident batches.
  kCount,
};

/// The CPU and, perhaps, a card: which of them gets a batch, and what happens if the card fails.
class Devices {
 public:
  explicit Devices(const Options& options);

  [[nodiscard]] kernels::CpuDevice& cpu() const { return cpu_; }
  [[nodiscard]] kernels::GpuDevice* card() const { return card_.get(); }
  /// Why a card that was offered is not in use, or empty.
  [[nodiscard]] std::string note() const;
  /// Whether batches of evaluations should be made large, for the card's sake.
  [[nodiscard]] bool wants_large_batches() const;

  /// The CPU, for a single item that a solver is waiting for. No launch can repay that.
  kernels::CpuDevice& cpu_for(Kernel kernel) {
    ++counts_.cpu_kernel_calls;
    ++usage_[static_cast<std::size_t>(kernel)].calls;
    counts_.cpu_o_g_grids += kernel == Kernel::kObjects ? 1 : 0;
    return cpu_;
  }

  /// Where the start of a batch should run. The caller tells `learn` what that took.
  [[nodiscard]] Share share(Kernel kernel, std::size_t items, bool divisible) const {
    if (!card_ || card_is_busy_) return {items};
    if (options_.device == DeviceChoice::kCuda) return {items, true};
    return choosers_[static_cast<std::size_t>(kernel)].next(items, divisible);
  }
  void learn(Kernel kernel, const Share& share, std::uint64_t nanoseconds);
  /// Adds one call or launch to the statistics.
  void count(Kernel kernel, bool on_card, std::size_t items, std::uint64_t nanoseconds);

  /// Returns whether `work` ended well. If the card failed, it is given up with a warning, or
  /// under `DeviceChoice::kCuda` the error passes on.
  template <class Work>
  bool try_card(Work work) {
    try {
      work();
      return true;
    } catch (const kernels::DeviceError& error) {
      give_up_card(error);
      return false;
    }
  }

  /// Calls `work` with every batch kept on the CPU, as it would wait for the tapes on the card.
  template <class Work>
  void beside_card(Work work) {
    card_is_busy_ = true;
    try {
      work();
    } catch (...) {
      card_is_busy_ = false;
      throw;
    }
    card_is_busy_ = false;
  }

  /// Calls `launch(device)` on the better device, and again on the CPU if the card fails.
  template <class Launch>
  void run(Kernel kernel, std::size_t items, Launch launch) {
    if (items == 0) return;
    Share chosen = share(kernel, items, false);
    Stopwatch watch;
    chosen.on_card = chosen.on_card && try_card([&] { launch(*card_); });
    if (!chosen.on_card) launch(cpu_);
    const std::uint64_t nanoseconds = watch.lap();
    count(kernel, chosen.on_card, items, nanoseconds);
    learn(kernel, chosen, nanoseconds);
  }

  /// The hybrid `o_g`: where the card is chosen, it gets only the large grids.
  void objects(std::span<const kernels::ObjectsItem> items, kernels::MaskLists& out);

  /// Calls `work`, a search of about so many evaluations, with the better device's kernels, and
  /// again with the CPU's if the card is full or fails. It returns the evaluations that it spent.
  void search(std::uint64_t evaluations, const std::function<std::uint64_t(SearchKernels&)>& work);

  void add_to(Statistics& statistics) const;

 private:
  static constexpr std::size_t kKernels = static_cast<std::size_t>(Kernel::kCount);

  SearchKernels& cpu_search();
  void collect(SearchKernels& kernels, bool on_card);
  void give_up_card(const kernels::DeviceError& error);

  Options options_;
  kernels::CpuDevice& cpu_;
  std::unique_ptr<kernels::GpuDevice> card_;
  std::optional<SearchKernels> cpu_search_;
  std::optional<SearchKernels> card_search_;
  /// The card had no room for a search of this many evaluations.
  std::uint64_t too_large_for_card_ = UINT64_MAX;
  std::string failure_;
  bool card_is_busy_ = false;
  bool has_chosen_ = false;
  bool has_chosen_card_ = false;   ///< For more than a trial.
  std::vector<Chooser> choosers_;  ///< By kernel, where there is a choice.
  std::array<CallProfile, kKernels> usage_{};
  Statistics counts_;
};

}  // namespace arcbatt::engine
