#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "search/searcher.hpp"

namespace arcbatt::search {

/// What one unit returns. A `budget` of 0 marks a run of the battery, as in round 0.
struct Record {
  std::uint32_t task = 0;
  std::uint32_t round = 0;
  std::uint64_t budget = 0;  ///< The round's, for all its shards.
  Findings findings;
  double seconds = 0;
  std::uint32_t next_solver = 0;  ///< Of the battery: the first that it has not tried.
  Shard shard{};
};

/// A round of which some shards are in, and others are not.
struct OpenRound {
  std::uint64_t budget = 0;
  Candidates earlier;              ///< What every shard starts from.
  std::vector<std::uint8_t> done;  ///< By shard.
  std::uint32_t missing = 0;
  std::uint64_t evaluations = 0;
  double seconds = 0;
};

/// One task's records, folded in the order of the rounds. The order of a round's shards does not
/// show.
struct TaskProgress {
  Candidates candidates;
  std::uint64_t evaluations = 0;
  std::uint64_t searched = 0;  ///< The evaluations of the whole rounds after the battery.
  double seconds = 0;
  bool timed_out = false;
  bool exhausted = false;  ///< Its last round ran out of things to try.
  std::uint64_t last_budget = 0;
  double evaluation_seconds = 0;  ///< In its last round, for each evaluation of the budget.
  std::optional<std::uint32_t> next_solver;  ///< If a limit has cut its battery short.
  std::uint32_t next_round = 0;              ///< The one after that of its last record.
  std::optional<OpenRound> open;

  /// Whether the record is a missing shard of the open round, or else begins a later one.
  [[nodiscard]] bool expects(const Record& record) const;
  void add(Record record);
};

}  // namespace arcbatt::search
