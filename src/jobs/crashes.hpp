#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace arcbatt::jobs {

/// How many processes a host's kernel has killed for want of memory since it was booted.
struct MemoryKills {
  std::string boot;
  std::uint64_t count = 0;
};

/// A unit of work. The slices of a battery on one task all have one name.
struct UnitName {
  std::uint64_t round = 0;
  std::uint32_t task = 0;
  std::uint32_t shard = 0;

  auto operator<=>(const UnitName&) const = default;
};

/// Units that have been handed out, and are about to start.
struct DealtUnits {
  std::uint64_t round = 0;
  std::vector<std::uint32_t> tasks;
  /// If rank 0 has the one unit, and no other rank has any: its host's count at that moment.
  std::optional<MemoryKills> alone{};
  std::uint32_t shard = 0;
};

/// Tells from the runs of a job which units may be crashing it. A run that dies proves nothing, as
/// it may have been killed from outside. It only makes suspects, which are then watched alone.
class Crashes {
 public:
  /// `follows_death` says that the run before ended without saying so.
  void begin_run(bool follows_death);
  void deal(const DealtUnits& deal);
  void finish(const UnitName& unit);
  /// The units in flight have finished, or were given up in good order.
  void clear();
  /// There is evidence that the unit which is alone in flight has crashed.
  void blame();

  /// Whether the last run died with a unit alone, and its host has since killed for memory.
  [[nodiscard]] bool ran_out_of_memory(const MemoryKills& now) const;
  /// Whether it was in flight at two successive deaths, and has not been tried alone in this run.
  [[nodiscard]] bool is_suspect(std::uint64_t round, std::uint32_t task,
                                std::uint32_t shard = 0) const {
    return suspects_.contains({round, task, shard}) && !tried_.contains({round, task, shard});
  }
  [[nodiscard]] bool has_suspects() const { return !suspects_.empty(); }
  /// The tasks that were blamed, each with its round. They get no more work.
  [[nodiscard]] const std::map<std::uint32_t, std::uint64_t>& skipped() const { return skipped_; }

 private:
  std::multiset<UnitName> in_flight_;
  std::optional<MemoryKills> alone_;
  std::multiset<UnitName> at_last_death_;
  std::set<UnitName> suspects_;
  std::set<UnitName> tried_;
  std::map<std::uint32_t, std::uint64_t> skipped_;
};

}  // namespace arcbatt::jobs
