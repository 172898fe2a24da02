#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "arc/task.hpp"
#include "base/random.hpp"
#include "engine/battery.hpp"
#include "engine/options.hpp"
#include "kernels/device.hpp"

namespace arcbatt::bench {

/// The ways to do the same work. The first is the reference.
enum class Way : std::uint8_t { kPlain, kVectors, kCard };
constexpr std::size_t kWays = 3;

/// The most grids in one call, which bounds memory. A larger batch takes several calls.
constexpr std::size_t kMostGridsInCall = std::size_t{1} << 14;
constexpr std::size_t kMostEvaluationsInCall = std::size_t{1} << 20;

/// What workloads are made from. It outlives them.
struct Fixture {
  const engine::Battery& battery;
  std::span<const arc::Task> tasks;
  engine::Options options;
  kernels::Device& cpu;
  kernels::Device* card;  ///< Null without one.
  std::size_t largest_batch;

  [[nodiscard]] engine::Options options_for(Way way) const;
  /// The demos that fit boards, shuffled. Throws `InputError` if there are none.
  [[nodiscard]] std::vector<const arc::Pair*> demos() const;
  /// How many items hold each of `distinct`, and fill the largest call.
  [[nodiscard]] std::size_t items_for(std::size_t distinct, std::size_t most_in_call) const {
    return std::min(std::max(distinct, largest_batch), most_in_call);
  }
};

/// A list of items to work on: the distinct ones, repeated until they fill the largest call.
class Workload {
 public:
  Workload() = default;
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  [[nodiscard]] virtual std::size_t size() const = 0;
  [[nodiscard]] virtual std::size_t distinct() const = 0;
  /// One call, from inputs in the host's memory to results there.
  virtual void run(Way way, std::size_t first, std::size_t count) = 0;
  /// Runs the first `count` items, and finds one whose result is not that of `Way::kPlain`.
  virtual std::optional<std::size_t> find_mismatch(Way way, std::size_t count) = 0;
  /// For programs: the share of the evaluations so far that finished on this way's own tapes.
  [[nodiscard]] virtual std::optional<double> share_on_tapes(Way /*way*/) const { return {}; }
};

struct Benchmark {
  std::string name;
  std::unique_ptr<Workload> (*make)(const Fixture& fixture);
};

std::vector<Benchmark> kernel_benchmarks();
std::unique_ptr<Workload> make_pipeline(const Fixture& fixture);
std::unique_ptr<Workload> make_tapes(const Fixture& fixture);

/// The same order on every platform, so that any stretch of items is a fair and repeatable sample.
template <class T>
void shuffle(std::vector<T>& items) {
  Random random(items.size());
  for (std::size_t n = items.size(); n > 1; --n) std::swap(items[n - 1], items[random.below(n)]);
}

template <class IsRight>
std::optional<std::size_t> first_wrong(std::size_t count, IsRight is_right) {
  for (std::size_t n = 0; n < count; ++n) {
    if (!is_right(n)) return n;
  }
  return std::nullopt;
}

}  // namespace arcbatt::bench
