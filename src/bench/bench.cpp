#include "bench/bench.hpp"

#include <set>

#include "base/stopwatch.hpp"
#include "engine/crossover.hpp"
#include "engine/devices.hpp"
#include "kernels/cards.hpp"

namespace arcbatt::bench {
namespace {

/// A sample repeats its batch, on further items, for at least this long.
constexpr std::uint64_t kSampleNanoseconds = 10'000'000;
/// A figure gets no further samples after this long.
constexpr std::uint64_t kFigureNanoseconds = 2'000'000'000;

using Sizes = std::set<std::size_t>;

std::optional<Mismatch> check(const std::string& name, Workload& workload, Way way,
                              const Sizes& batches) {
  Sizes calls{workload.size()};
  for (const std::size_t batch : batches) calls.insert(std::min(batch, workload.size()));
  for (const std::size_t count : calls) {
    if (const auto item = workload.find_mismatch(way, count)) {
      return Mismatch{name, way, count, *item};
    }
  }
  return std::nullopt;
}

/// Runs batches of one size, going round the distinct items. It touches no more repeats than a
/// batch needs, so that small batches are as warm in the cache as they are in a run.
class Sampler {
 public:
  Sampler(Workload& workload, Way way, std::size_t batch)
      : workload_(workload),
        way_(way),
        batch_(batch),
        distinct_(workload.distinct()),
        items_(workload.size()) {}

  Figure figure(int samples) {
    // Untimed, so that buffers have grown and kernels are loaded. A core needs less of that.
    workload_.run(way_, 0,
                  std::min({batch_, items_, way_ == Way::kCard ? items_ : kMostGridsInCall}));
    std::vector<double> times{sample()};
    while (std::ssize(times) < samples && spent_ < kFigureNanoseconds) times.push_back(sample());
    std::ranges::sort(times);
    const double median = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
    return {median, times.front(), times.back(), times.size()};
  }

 private:
  void run_batch() {
    for (std::size_t left = batch_; left > 0;) {
      const std::size_t count = std::min(left, items_);
      if (next_ + count > items_) next_ = 0;
      workload_.run(way_, next_, count);
      next_ = (next_ + count) % distinct_;
      left -= count;
    }
  }

  double sample() {
    std::uint64_t elapsed = 0;
    std::size_t batches = 0;
    Stopwatch watch;
    while (elapsed < kSampleNanoseconds) {
      // In growing rounds, since reading the clock costs more than the smallest batches.
      const std::size_t round = batches / 2 + 1;
      for (std::size_t n = 0; n < round; ++n) run_batch();
      batches += round;
      elapsed += watch.lap();
    }
    spent_ += elapsed;
    return static_cast<double>(elapsed) / static_cast<double>(batches * batch_);
  }

  Workload& workload_;
  Way way_;
  std::size_t batch_;
  std::size_t distinct_;
  std::size_t items_;
  std::size_t next_ = 0;
  std::uint64_t spent_ = 0;
};

std::optional<std::size_t> crossover_of(const std::vector<Row>& rows) {
  std::vector<engine::Timing> card;
  for (const Row& row : rows) {
    const auto items = static_cast<double>(row.batch);
    if (row.card) card.push_back({items, items * row.card->median});
  }
  return engine::crossover(rows.back().vectors.median, card);
}

Series time_series(const Benchmark& benchmark, const Fixture& fixture, const Sizes& batches,
                   int samples) {
  const auto workload = benchmark.make(fixture);
  Series series;
  series.name = benchmark.name;
  for (const std::size_t batch : batches) {
    const auto time = [&](Way way) { return Sampler(*workload, way, batch).figure(samples); };
    series.rows.push_back({batch, time(Way::kPlain), time(Way::kVectors), {}});
    if (fixture.card != nullptr) series.rows.back().card = time(Way::kCard);
  }
  series.crossover = crossover_of(series.rows);
  series.share_on_cpu_tapes = workload->share_on_tapes(Way::kVectors);
  series.share_on_card_tapes = workload->share_on_tapes(Way::kCard);
  return series;
}

/// Found by asking the rule itself, so that the report cannot drift from it.
std::uint64_t least_job_for_card() {
  std::uint64_t refused = 0;
  for (std::uint64_t step = std::uint64_t{1} << 62; step > 0; step /= 2) {
    if (engine::reason_to_stay_on_cpu(engine::DeviceChoice::kAuto, refused + step)) refused += step;
  }
  return refused + 1;
}

}  // namespace

std::vector<Benchmark> all_benchmarks() {
  std::vector<Benchmark> all = kernel_benchmarks();
  all.push_back({"pipeline", make_pipeline});
  all.push_back({"tapes", make_tapes});
  return all;
}

Report measure(std::span<const Benchmark> benchmarks, const Fixture& fixture, const Plan& plan,
               const Progress& progress) {
  const Sizes batches(plan.batches.begin(), plan.batches.end());
  std::vector<Benchmark> chosen(benchmarks.begin(), benchmarks.end());
  std::erase_if(chosen, [&](const Benchmark& benchmark) {
    return !plan.names.empty() && std::ranges::count(plan.names, benchmark.name) == 0;
  });
  Report report;
  report.tasks = fixture.tasks.size();
  report.solvers = fixture.battery.solvers().size();
  // Workloads are made again for timing, so that only one is ever in memory.
  for (const Benchmark& benchmark : chosen) {
    const auto workload = benchmark.make(fixture);
    for (const Way way : {Way::kVectors, Way::kCard}) {
      if (way == Way::kCard && fixture.card == nullptr) continue;
      if (auto mismatch = check(benchmark.name, *workload, way, batches)) {
        report.mismatches.push_back(std::move(*mismatch));
      }
    }
  }
  if (!report.mismatches.empty()) return report;
  for (const Benchmark& benchmark : chosen) {
    report.series.push_back(time_series(benchmark, fixture, batches, plan.samples));
    if (progress) progress(report.series.size(), chosen.size());
  }
  return report;
}

Report run(const engine::Battery& battery, std::span<const arc::Task> tasks,
           const engine::Options& options, const Plan& plan, const Progress& progress) {
  engine::Options own = options;
  std::string why_no_card;
  if (options.device == engine::DeviceChoice::kCpu) why_no_card = "--device cpu was given";
  if (options.device == engine::DeviceChoice::kAuto) why_no_card = kernels::list_cards().why_none;
  if (why_no_card.empty()) own.card = 0;
  const engine::Devices devices(own);
  const Fixture fixture{battery,       tasks,          own,
                        devices.cpu(), devices.card(), std::ranges::max(plan.batches)};

  Report report = measure(all_benchmarks(), fixture, plan, progress);
  report.isa = fixture.cpu.name();
  report.card = fixture.card != nullptr ? fixture.card->name() : "";
  report.why_no_card = why_no_card.empty() ? devices.note() : why_no_card;
  report.emulated = report.card.find("emulator") != std::string::npos;
  report.least_job_for_card = least_job_for_card();
  return report;
}

}  // namespace arcbatt::bench
