#include "search/progress.hpp"

#include <algorithm>
#include <utility>

namespace arcbatt::search {

bool TaskProgress::expects(const Record& record) const {
  const auto [index, count] = record.shard;
  if (index >= count || count > kMostShards) return false;
  return record.round >= next_round ||
         (open && record.round + 1 == next_round && open->budget == record.budget &&
          open->done.size() == count && open->done[index] == 0);
}

void TaskProgress::add(Record record) {
  Findings& findings = record.findings;
  evaluations += findings.evaluations;
  seconds += record.seconds;
  if (std::exchange(next_round, record.round + 1) <= record.round) open.reset();
  if (record.budget == 0) {
    candidates = std::move(findings.candidates);
    timed_out = findings.timed_out;
    next_solver = timed_out ? std::optional(record.next_solver) : std::nullopt;
    return;
  }
  const std::uint32_t shards = record.shard.count;
  if (!open) open = {record.budget, candidates, std::vector<std::uint8_t>(shards), shards};
  // A lone shard has judged the earlier candidates again, with all that the round knows.
  if (shards == 1) {
    candidates = std::move(findings.candidates);
  } else {
    for (Candidate& each : findings.candidates) add_candidate(candidates, std::move(each));
  }
  timed_out = timed_out || findings.timed_out;
  open->done[record.shard.index] = 1;
  open->evaluations += findings.evaluations;
  open->seconds += record.seconds;
  if (--open->missing > 0) return;

  const std::uint64_t spent = open->evaluations;
  searched += spent;
  exhausted = !findings.timed_out && spent < record.budget / 4;
  last_budget = record.budget;
  // A unit that overspends does so by a fixed amount, which a larger budget absorbs.
  evaluation_seconds = open->seconds / static_cast<double>(std::max(record.budget, spent));
  open.reset();
}

}  // namespace arcbatt::search
