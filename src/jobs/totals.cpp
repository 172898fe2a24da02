#include "jobs/totals.hpp"

#include <cmath>
#include <map>
#include <string>
#include <tuple>
#include <type_traits>

#include "io/results/packed_attempts.hpp"

namespace arcbatt::jobs {
namespace {

ARCBATT_FIELDS(io::SolverTotals, attempts, fits, evaluations, nanoseconds)

using Profiles = std::map<std::string, engine::CallProfile>;

template <typename Fields>
void list_counters(const Fields& members, std::vector<std::uint64_t*>& counters) {
  const auto list = [&]<typename T>(T& member) {
    if constexpr (!std::is_same_v<T, Profiles>) counters.push_back(&member);
  };
  std::apply([&](auto&... member) { (list(member), ...); }, members);
}

void add(const Profiles& part, Profiles& sum) {
  for (const auto& [name, profile] : part) {
    sum[name].calls += profile.calls;
    sum[name].nanoseconds += profile.nanoseconds;
  }
}

/// Unsigned sums wrap, so one rank may take back what another has added.
void count(const engine::TaskRecord& record, std::uint64_t times,
           std::span<io::SolverTotals> totals) {
  for (const engine::AttemptRecord& attempt : record.attempts) {
    io::SolverTotals& total = totals[attempt.solver];
    const bool fits =
        attempt.outcome == engine::Outcome::kRight || attempt.outcome == engine::Outcome::kNoAnswer;
    total.attempts += times;
    total.fits += fits ? times : 0;
    total.evaluations += times * attempt.evaluations;
    total.nanoseconds += times * std::llround(attempt.seconds * 1e9);
  }
}

}  // namespace

void count_attempts(std::span<const engine::TaskRecord> records,
                    std::span<io::SolverTotals> totals) {
  for (const engine::TaskRecord& record : records) count(record, 1, totals);
}

void discount_attempts(engine::TaskRecord record, std::span<io::SolverTotals> totals) {
  if (!record.packed.empty()) io::unpack_attempts(record.packed[0].bytes, record);
  count(record, ~std::uint64_t{0}, totals);
}

void sum_in_place(cluster::Collectives& collectives, std::span<std::uint64_t* const> places) {
  std::vector<std::uint64_t> counters(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) counters[i] = *places[i];
  collectives.sum(counters);
  for (std::size_t i = 0; i < places.size(); ++i) *places[i] = counters[i];
}

void sum_over_ranks(cluster::Collectives& collectives, std::span<io::SolverTotals> totals,
                    engine::Statistics& statistics) {
  std::vector<std::uint64_t*> places;
  for (io::SolverTotals& total : totals) list_counters(fields(total), places);
  list_counters(cluster::fields(statistics), places);
  sum_in_place(collectives, places);
}

void sum_profiles(std::span<const io::RankReport> reports, engine::Statistics& sum) {
  sum.kernels.clear();
  sum.primitives.clear();
  for (const io::RankReport& report : reports) {
    add(report.statistics.kernels, sum.kernels);
    add(report.statistics.primitives, sum.primitives);
  }
}

}  // namespace arcbatt::jobs
