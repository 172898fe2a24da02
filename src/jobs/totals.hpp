#pragma once

#include <span>
#include <vector>

#include "cluster/collectives.hpp"
#include "engine/records.hpp"
#include "engine/statistics.hpp"
#include "io/results/run_result.hpp"

namespace arcbatt::jobs {

/// Adds the attempts of `records` to the totals of their solvers.
void count_attempts(std::span<const engine::TaskRecord> records,
                    std::span<io::SolverTotals> totals);

/// Takes back what some rank has counted of a record that is not kept.
void discount_attempts(engine::TaskRecord record, std::span<io::SolverTotals> totals);

/// Sums each counter over all ranks, in one collective.
void sum_in_place(cluster::Collectives& collectives, std::span<std::uint64_t* const> places);

/// Sums the totals and the statistics' counters over all ranks, in one collective.
void sum_over_ranks(cluster::Collectives& collectives, std::span<io::SolverTotals> totals,
                    engine::Statistics& statistics);

/// Sets the profiles of `sum` from the reports. They are no part of the collective, because their
/// names differ from rank to rank.
void sum_profiles(std::span<const io::RankReport> reports, engine::Statistics& sum);

}  // namespace arcbatt::jobs
