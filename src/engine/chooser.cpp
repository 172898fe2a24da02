#include "engine/chooser.hpp"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

namespace arcbatt::engine {
namespace {

constexpr std::size_t kSample = 256;
/// A trial is at most this many times larger than any before it.
constexpr std::size_t kGrowth = 8;
constexpr double kShareForTrials = 0.01;
/// What trials of new sizes may lose beyond that share: little beside the start of CUDA.
constexpr double kAdvanceNanoseconds = 50e6;
constexpr double kPatienceNanoseconds = 1e9;

}  // namespace

std::size_t Chooser::class_of(std::size_t items) { return std::bit_width(items) / 2; }

double Chooser::on_cpu(std::size_t items) const {
  return cpu_.items == 0 ? 0 : cpu_.nanoseconds / cpu_.items * static_cast<double>(items);
}

// A larger batch takes no less in all, and no more for each item.
double Chooser::at_most_on_card(std::size_t items) const {
  Timing nearest;
  for (std::size_t size = 0; size < card_.size(); ++size) {
    if (card_[size].mean.items != 0 && (size <= class_of(items) || nearest.items == 0)) {
      nearest = card_[size].mean;
    }
  }
  if (nearest.items == 0) return 0;
  return nearest.nanoseconds * std::max(1.0, static_cast<double>(items) / nearest.items);
}

std::size_t Chooser::largest_timed() const {
  double largest = 0;
  for (const SizeClass& size : card_) largest = std::max(largest, size.mean.items);
  return static_cast<std::size_t>(largest);
}

bool Chooser::card_has_lost() const { return !crossover_ && spent_ > kPatienceNanoseconds; }

Share Chooser::next(std::size_t items, bool divisible) const {
  if (items < kLeastItemsForCard) return {items};
  const auto part = [&](std::size_t most) { return divisible ? std::min(items, most) : items; };
  const Share sample{part(kSample), false, true};
  if (cpu_.items == 0) return sample;
  const double credit = kShareForTrials * spent_ - lost_;
  if (crossover_ && items >= *crossover_) {
    return credit >= on_cpu(sample.items) ? sample : Share{items, true};
  }
  const std::size_t trial = part(std::max(kSample, kGrowth * largest_timed()));
  const double advance = card_[class_of(trial)].mean.items == 0 ? kAdvanceNanoseconds : 0;
  const bool can_afford = at_most_on_card(trial) - on_cpu(trial) <= credit + advance;
  return can_afford ? Share{trial, true, true} : Share{items};
}

void Chooser::learn(const Share& share, std::uint64_t nanoseconds) {
  const Timing timing{static_cast<double>(share.items), static_cast<double>(nanoseconds)};
  spent_ += timing.nanoseconds;
  if (share.items < kLeastItemsForCard) return;
  if (share.on_card) {
    learn_of_card(timing, share.is_trial);
  } else {
    cpu_ = {0.95 * cpu_.items + timing.items, 0.95 * cpu_.nanoseconds + timing.nanoseconds};
    if (share.is_trial) lost_ += timing.nanoseconds;
  }
  std::vector<Timing> timed;
  for (const SizeClass& size : card_) {
    if (size.mean.items != 0) timed.push_back(size.mean);
  }
  crossover_ = crossover(on_cpu(1), timed);
}

void Chooser::learn_of_card(const Timing& timing, bool is_trial) {
  const auto items = static_cast<std::size_t>(timing.items);
  SizeClass& size = card_[class_of(items)];
  const double loss = timing.nanoseconds - on_cpu(items);
  // The first batch of a size also loads code and allocates, so it proves nothing if it loses.
  const bool was_warm = std::exchange(size.is_warm, true);
  if (!was_warm && loss > 0) return;
  if (is_trial) lost_ += std::max(loss, 0.0);
  const double weight = size.mean.items == 0 ? 1 : 0.25;
  size.mean.items += weight * (timing.items - size.mean.items);
  size.mean.nanoseconds += weight * (timing.nanoseconds - size.mean.nanoseconds);
}

}  // namespace arcbatt::engine
