#include "engine/devices.hpp"

#include <bit>

#include "arc/input_error.hpp"
#include "kernels/cards.hpp"
#include "kernels/hybrid.hpp"

namespace arcbatt::engine {
namespace {

constexpr std::array kKernelNames = {"o_g",    "fgpartition", "p_g",     "occurrences", "gravitate",
                                     "orient", "shift",       "compare", "tapes"};

/// A launch costs some ten microseconds, in which the CPU does about this many items.
constexpr std::size_t kLeastItemsForCard = 64;

/// Starting CUDA takes a large part of a second, in which a core does about this many evaluations.
constexpr std::uint64_t kLeastEvaluationsForCard = 1'000'000;

kernels::CpuDevice& choose_cpu(const std::string& name) {
  const auto isa = name == "auto" ? kernels::best_isa() : kernels::isa_from_name(name);
  if (!isa) throw arc::InputError("--isa " + name + ": there is no such instruction set");
  if (!kernels::is_supported(*isa)) throw arc::InputError("--isa " + name + ": this CPU lacks it");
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
  } catch (const kernels::DeviceError& error) {
    if (options.device == DeviceChoice::kCuda) {
      throw arc::InputError(std::string("--device cuda: ") + error.what());
    }
    give_up_card(error);
  }
  counts_.device_start_nanoseconds = watch.lap();
}

void Devices::give_up_card(const kernels::DeviceError& error) {
  if (options_.device == DeviceChoice::kCuda) throw error;
  card_.reset();
  note_ = std::string("the card failed: ") + error.what();
  if (options_.warn) options_.warn(note_ + "; carrying on with the CPU");
}

Devices::Costs& Devices::costs(Kernel kernel, std::size_t items) {
  return costs_[static_cast<std::size_t>(kernel)][std::bit_width(items) / 2];
}

bool Devices::prefers_card(Kernel kernel, std::size_t items) {
  if (!card_ || options_.device == DeviceChoice::kCuda) return card_ != nullptr;
  const auto [on_cpu, on_card] = costs(kernel, items);
  return items >= kLeastItemsForCard && (on_card == 0 || on_card < on_cpu);
}

void Devices::record(Kernel kernel, std::size_t items, bool on_card, std::uint64_t nanoseconds) {
  double& cost = costs(kernel, items)[on_card ? 1 : 0];
  const double measured = static_cast<double>(nanoseconds) / static_cast<double>(items);
  cost = cost == 0 ? measured : (3 * cost + measured) / 4;
  CallProfile& usage = usage_[static_cast<std::size_t>(kernel)];
  usage.calls += items;
  usage.nanoseconds += nanoseconds;
  (kernel == Kernel::kTapes ? counts_.tape_nanoseconds : counts_.kernel_nanoseconds) += nanoseconds;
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

void Devices::add_to(Statistics& statistics) const {
  for (const auto counter :
       {&Statistics::cpu_kernel_calls, &Statistics::gpu_kernel_calls, &Statistics::cpu_o_g_grids,
        &Statistics::gpu_o_g_grids, &Statistics::kernel_nanoseconds, &Statistics::tape_nanoseconds,
        &Statistics::device_start_nanoseconds}) {
    statistics.*counter += counts_.*counter;
  }
  for (std::size_t kernel = 0; kernel < kKernels; ++kernel) {
    if (usage_[kernel].calls != 0) statistics.kernels[kKernelNames.at(kernel)] = usage_[kernel];
  }
}

}  // namespace arcbatt::engine
