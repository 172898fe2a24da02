#include "jobs/checkpoints.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/input_error.hpp"
#include "jobs/journal/checks.hpp"

namespace arcbatt::jobs {

ARCBATT_FIELDS(StoredIsland, task, bytes)

namespace {

/// One at a time, so that the messages never add up to a second copy of everything.
void send_island(cluster::Group& everyone, int to, const StoredIsland& island) {
  everyone.send(to, cluster::Tag::kIsland, cluster::pack(island));
  everyone.wait_until([&] { return everyone.unfinished_sends() == 0; });
}

StoredIsland receive_island(cluster::Group& everyone) {
  std::optional<cluster::Message> message;
  everyone.wait_until(
      [&] { return (message = everyone.receive(cluster::Tag::kIsland)).has_value(); });
  return cluster::unpack<StoredIsland>(message->bytes);
}

}  // namespace

bool CheckpointPace::is_due(std::size_t tasks, double age) const {
  // They take at most 10 MB a second and 3% of the time. An older job can afford to repeat more.
  constexpr double kSecondsForTask = 0.05;
  constexpr double kLongestPause = 300;
  return clock_.seconds() >= std::max({kSecondsForTask * static_cast<double>(tasks), 30 * cost_,
                                       std::min(age / 8, kLongestPause)});
}

StoredIsland store_island(const Island& island) {
  return {island.population.task, journal::encode(island)};
}

std::optional<Island> revive_island(const StoredIsland& stored, const arc::Task& task) {
  try {
    auto island = journal::decode<Island>(stored.bytes);
    journal::require(island.population.task == stored.task, "a task's number");
    journal::require(island.population.is_sound(task), "a population");
    journal::check_seconds(island.seconds);
    journal::check(island.population.shelf, task);
    journal::check(island.population.candidates, task);
    return island;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void write_checkpoint(Driver& driver, std::vector<StoredIsland> own, const Evolution& evolution) {
  cluster::Group& everyone = driver.world().everyone();
  journal::Journal& journal = driver.journal();
  std::array<std::uint64_t, 1> islands{own.size()};
  everyone.sum(islands);
  for (StoredIsland& island : own) {
    if (everyone.rank() == 0) {
      journal.keep(island);
      everyone.keep_watch();
    } else {
      send_island(everyone, 0, island);
    }
    island = {};
  }
  if (everyone.rank() != 0) return;
  for (std::size_t n = own.size(); n < islands[0]; ++n) journal.keep(receive_island(everyone));
  journal.keep(journal::Checkpoint{driver.state().evolve, islands[0], journal::encode(evolution)});
}

std::vector<StoredIsland> scatter_islands(cluster::World& world, std::vector<StoredIsland> all) {
  cluster::Group& everyone = world.everyone();
  std::vector<std::uint64_t> counts(world.size());
  for (const StoredIsland& island : all) ++counts[owner_of(island.task, world)];
  everyone.broadcast(counts);
  std::vector<StoredIsland> own;
  for (StoredIsland& island : all) {
    if (const int owner = owner_of(island.task, world); owner == 0) {
      own.push_back(std::move(island));
    } else {
      send_island(everyone, owner, std::exchange(island, {}));
    }
  }
  while (own.size() < counts[world.rank()]) own.push_back(receive_island(everyone));
  return own;
}

}  // namespace arcbatt::jobs
