#include "kernels/search/runner.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <stdexcept>

namespace arcbatt::kernels::search {
namespace {

/// By kernel, the units that take a core about a millisecond.
constexpr std::array<Word, kKernelNames.size()> kSlices = {64, 4096, 4096, 512, 1024, 256};
/// A card's launch takes this many times the units of a core's.
constexpr Word kCardSlices = 1024;

}  // namespace

Runner::Runner(SearchDevice& device)
    : device_(device), counters_(device.allocate(sizeof(Counters))) {}

Counters Runner::run(Launch launch, const std::function<bool()>& carries_on, Word words) {
  Counters counters{words, 0, 0};
  if (launch.end == 0) return counters;
  const auto kernel = static_cast<std::size_t>(launch.kernel);
  const Word units = launch.end;
  const Word slice = kSlices.at(kernel) * (device_.is_card() ? kCardSlices : 1);
  Usage& used = usage.at(kernel);
  launch.counters = reinterpret_cast<Counters*>(counters_.get());
  device_.write(launch.counters, &counters, sizeof counters);
  for (launch.first = 0; launch.first < units; launch.first = launch.end) {
    if (launch.first != 0 && !carries_on()) break;
    launch.end = std::min(launch.first + slice, units);
    const auto started = std::chrono::steady_clock::now();
    device_.run(launch);
    used.nanoseconds +=
        std::chrono::nanoseconds(std::chrono::steady_clock::now() - started).count();
    used.units += launch.end - launch.first;
    ++used.launches;
  }
  device_.read(&counters, launch.counters, sizeof counters);
  return counters;
}

std::vector<Word> Runner::winners(const Store& store, Word records) {
  Launch launch{Kernel::kResolve, 0, (records + kSide - 1) / kSide, nullptr, {}};
  launch.resolve = {store, records};
  run(launch, [] { return true; });
  return read(store.winners, records);
}

std::byte* Arena::allocate_bytes(std::size_t bytes) {
  // Kernels read and write whole masks, which may reach past the last item.
  bytes = (bytes + kOverhead - 1) / alignof(Mask) * alignof(Mask);
  if (bytes > left()) throw std::length_error("the search's arena is full");
  return (next_ += bytes) - bytes;
}

Store Arena::new_store(std::size_t most, std::size_t records) {
  const auto slots = static_cast<Word>(std::bit_ceil(most + most / 2 + 1));
  const Store store{nullptr, allocate<Slot>(slots), slots, allocate<Word>(records)};
  runner_->device().zero(store.slots, slots * sizeof(Slot));
  return store;
}

}  // namespace arcbatt::kernels::search
