#include "engine/devices.hpp"

#include <algorithm>
#include <utility>

#include "base/input_error.hpp"
#include "kernels/cards.hpp"
#include "kernels/hybrid.hpp"

namespace arcbatt::engine {
namespace {

constexpr std::array kKernelNames = {"o_g",       "fgpartition", "p_g",       "occurrences",
                                     "gravitate", "orient",      "shift",     "compare",
                                     "search",    "tapes",       "operations"};

/// Starting CUDA takes a large part of a second, in which a core does about this many evaluations.
constexpr std::uint64_t kLeastEvaluationsForCard = 1'000'000;

kernels::CpuDevice& choose_cpu(const std::string& name) {
  const auto isa = name == "auto" ? kernels::best_isa() : kernels::isa_from_name(name);
  if (!isa) throw InputError("--isa " + name + ": there is no such instruction set");
  if (!kernels::is_supported(*isa)) throw InputError("--isa " + name + ": this CPU lacks it");
  return kernels::cpu_device(*isa);
}

}  // namespace

std::optional<std::string> reason_to_stay_on_cpu(DeviceChoice choice, std::uint64_t evaluations) {
  if (choice == DeviceChoice::kCpu) return "--device cpu was given";
  if (choice == DeviceChoice::kCuda || evaluations >= kLeastEvaluationsForCard) return std::nullopt;
  return "the job is too small to repay starting CUDA";
}

Devices::Devices(const Options& options) : options_(options), cpu_(choose_cpu(options.isa)) {
  if (options.device == DeviceChoice::kCpu ||
      (options.device == DeviceChoice::kAuto && !options.card)) {
    return;
  }
  Stopwatch watch;
  try {
    card_ = kernels::open_card(options.card.value_or(0));
    if (options.device == DeviceChoice::kAuto) choosers_.resize(kKernels);
  } catch (const kernels::DeviceError& error) {
    if (options.device == DeviceChoice::kCuda) {
      throw InputError(std::string("--device cuda: ") + error.what());
    }
    give_up_card(error);
  }
  counts_.device_start_nanoseconds = watch.lap();
}

void Devices::give_up_card(const kernels::DeviceError& error) {
  if (options_.device == DeviceChoice::kCuda) throw error;
  card_search_.reset();
  card_.reset();
  choosers_.clear();
  failure_ = std::string("the card failed: ") + error.what();
  if (options_.warn) options_.warn(failure_ + "; carrying on with the CPU");
}

std::string Devices::note() const {
  if (!card_ || !has_chosen_ || has_chosen_card_) return failure_;
  std::size_t largest = 0;
  for (const Chooser& chooser : choosers_) {
    if (const auto least = chooser.least_items_for_card()) {
      return "beyond its trials, no batch had the " + std::to_string(*least) +
             " items from which the card is faster";
    }
    largest = std::max(largest, chooser.largest_timed());
  }
  if (largest == 0) return "the batches were too few or too small to repay the card";
  return "the CPU was faster than the card, in trials of up to " + std::to_string(largest) +
         " items";
}

bool Devices::wants_large_batches() const {
  return card_ && (choosers_.empty() ||
                   !choosers_[static_cast<std::size_t>(Kernel::kTapes)].card_has_lost());
}

void Devices::learn(Kernel kernel, const Share& share, std::uint64_t nanoseconds) {
  if (choosers_.empty()) return;
  choosers_[static_cast<std::size_t>(kernel)].learn(share, nanoseconds);
  has_chosen_ = true;
  has_chosen_card_ = has_chosen_card_ || (share.on_card && !share.is_trial);
}

void Devices::count(Kernel kernel, bool on_card, std::size_t items, std::uint64_t nanoseconds) {
  CallProfile& usage = usage_[static_cast<std::size_t>(kernel)];
  usage.calls += items;
  usage.nanoseconds += nanoseconds;
  (kernel >= Kernel::kTapes ? counts_.tape_nanoseconds : counts_.kernel_nanoseconds) += nanoseconds;
  if (kernel != Kernel::kObjects) ++(on_card ? counts_.gpu_kernel_calls : counts_.cpu_kernel_calls);
}

void Devices::objects(std::span<const kernels::ObjectsItem> items, kernels::MaskLists& out) {
  run(Kernel::kObjects, items.size(), [&](kernels::Device& device) {
    const kernels::HybridSplit split = kernels::hybrid_objects(
        cpu_, &device == &cpu_ ? nullptr : &device, options_.gpu_min_cells, items, out);
    counts_.cpu_o_g_grids += split.on_cpu;
    counts_.gpu_o_g_grids += split.on_card;
    counts_.cpu_kernel_calls += split.on_cpu != 0 ? 1 : 0;
    counts_.gpu_kernel_calls += split.on_card != 0 ? 1 : 0;
  });
}

void Devices::search(std::uint64_t evaluations,
                     const std::function<std::uint64_t(SearchKernels&)>& work) {
  Share chosen =
      evaluations < too_large_for_card_ ? share(Kernel::kSearch, evaluations, false) : Share{};
  Stopwatch watch;
  bool is_done = false;
  if (chosen.on_card) {
    try_card([&] {
      try {
        if (!card_search_) card_search_.emplace(card_->search());
        // A failure in a batch of tapes would give the card up while the search still held it.
        beside_card([&] { chosen.items = work(*card_search_); });
        is_done = true;
        collect(*card_search_, true);
      } catch (const kernels::DeviceMemoryError&) {
        too_large_for_card_ = evaluations;
        if (options_.device == DeviceChoice::kCuda && options_.warn) {
          options_.warn(
              "the card has no room for so long a search, which goes on with the CPU: lower "
              "--memory");
        }
      }
    });
  }
  if (!is_done) {
    watch.lap();
    chosen = {work(cpu_search()), false, chosen.is_trial && !chosen.on_card};
  }
  collect(cpu_search(), false);
  learn(Kernel::kSearch, chosen, watch.lap());
}

SearchKernels& Devices::cpu_search() {
  if (!cpu_search_) cpu_search_.emplace(kernels::cpu_search_device(cpu_.isa()));
  return *cpu_search_;
}

void Devices::collect(SearchKernels& kernels, bool on_card) {
  const auto usage = std::exchange(kernels.runner().usage, {});
  for (std::size_t n = 0; n < usage.size(); ++n) {
    if (usage[n].launches == 0) continue;
    CallProfile& profile = counts_.kernels[std::string(kernels::search::kKernelNames.at(n))];
    profile.calls += usage[n].units;
    profile.nanoseconds += usage[n].nanoseconds;
    counts_.kernel_nanoseconds += usage[n].nanoseconds;
    (on_card ? counts_.gpu_kernel_calls : counts_.cpu_kernel_calls) += usage[n].launches;
  }
}

void Devices::add_to(Statistics& statistics) const {
  for (const auto counter :
       {&Statistics::cpu_kernel_calls, &Statistics::gpu_kernel_calls, &Statistics::cpu_o_g_grids,
        &Statistics::gpu_o_g_grids, &Statistics::kernel_nanoseconds, &Statistics::tape_nanoseconds,
        &Statistics::device_start_nanoseconds}) {
    statistics.*counter += counts_.*counter;
  }
  statistics.kernels.insert(counts_.kernels.begin(), counts_.kernels.end());
  for (std::size_t kernel = 0; kernel < kKernels; ++kernel) {
    if (usage_[kernel].calls != 0) statistics.kernels[kKernelNames.at(kernel)] = usage_[kernel];
  }
}

}  // namespace arcbatt::engine
