#include "jobs/crashes.hpp"

namespace arcbatt::jobs {

void Crashes::begin_run(bool follows_death) {
  tried_.clear();
  if (!follows_death) return;
  for (const UnitName& unit : in_flight_) {
    if (at_last_death_.contains(unit)) suspects_.insert(unit);
  }
  at_last_death_ = in_flight_;
  clear();
}

void Crashes::deal(const DealtUnits& deal) {
  alone_ = deal.alone;
  if (alone_) in_flight_.clear();
  for (const std::uint32_t task : deal.tasks) {
    in_flight_.insert({deal.round, task, deal.shard});
    if (alone_) tried_.insert({deal.round, task, deal.shard});
  }
}

void Crashes::finish(const UnitName& unit) {
  in_flight_.extract(unit);
  alone_.reset();
}

void Crashes::clear() {
  in_flight_.clear();
  alone_.reset();
}

void Crashes::blame() {
  if (!alone_) return;
  for (const UnitName& unit : in_flight_) skipped_.emplace(unit.task, unit.round);
  clear();
}

bool Crashes::ran_out_of_memory(const MemoryKills& now) const {
  return alone_ && !now.boot.empty() && alone_->boot == now.boot && alone_->count < now.count;
}

}  // namespace arcbatt::jobs
