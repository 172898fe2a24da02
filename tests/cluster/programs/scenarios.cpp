// Plays what the real program cannot be made to do on demand: scenarios SCENARIO [RANK...]. The
// ranks named are those that fail, or for `collectives` those with a card.
#include <algorithm>
#include <chrono>
#include <iostream>
#include <stdexcept>
#include <thread>

#include "base/input_error.hpp"
#include "cluster/collectives.hpp"
#include "cluster/dispatch.hpp"
#include "cluster/mpi_group.hpp"
#include "cluster/world.hpp"

namespace {

using namespace arcbatt;
using namespace arcbatt::cluster;

using Records = std::vector<engine::TaskRecord>;

void print(const std::string& line) { std::cout << line + "\n" << std::flush; }
void say(const std::string& message) { std::cerr << "said: " + message + "\n"; }

/// Each record names the rank that made it, and is too large for MPI to send in one piece.
Records make_records(const Chunk& chunk, int rank) {
  Records records(chunk.size());
  for (std::size_t i = 0; i < chunk.size(); ++i) {
    records[i].task = chunk[i];
    records[i].solver = rank;
    records[i].attempts.resize(5000);
    records[i].attempts.back().solver = chunk[i];
  }
  return records;
}

/// Rank 0 stays in its first chunk until the others have done all the rest, which they can only
/// if it answers them from its ticks. With `endless`, every rank that does not fail stays for ever.
void dispatch(World& world, bool fails, bool endless) {
  constexpr std::size_t kUnits = 200;
  std::size_t done = 0;
  Dispatcher dispatcher(world);
  const auto attempt = [&](const Chunk& chunk) {
    if (fails) throw std::runtime_error("the work broke");
    while (endless || (world.is_root() && done + chunk.size() < kUnits)) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      dispatcher.tick();
    }
    return make_records(chunk, world.rank());
  };
  Records filed(world.is_root() ? kUnits : 0);
  const auto file = [&](const Records& records) {
    done += records.size();
    for (const auto& record : records) filed.at(record.task) = record;
  };
  Scheduler scheduler(std::vector<Unit>(kUnits, {1, 1}), world.size());
  const auto next = [&](const ChunkPolicy& /*policy*/) { return scheduler.next(0); };
  dispatcher.run(Work<std::uint32_t, Records>{next, attempt, file}, [] { return ChunkPolicy{}; });
  for (const auto& record : filed) {
    print(std::to_string(record.attempts.back().solver) + " " + std::to_string(record.solver));
  }
}

void exchange(World& world, const std::vector<int>& card_ranks, bool has_card) {
  const auto collectives =
      make_nccl_collectives(world, card_ranks, has_card ? std::optional(0) : std::nullopt, say);
  Bytes bytes = world.is_root() ? pack(std::string("grids")) : Bytes();
  collectives->broadcast(bytes);
  std::vector<std::uint64_t> counters = {std::uint64_t{1} << (world.rank() * 10), 1};
  collectives->sum(counters);
  print(std::to_string(world.rank()) + " " + collectives->name() + " " +
        unpack<std::string>(bytes) + " " + std::to_string(counters[0]) + " " +
        std::to_string(counters[1]));
}

int play(World& world, const std::string& scenario, const std::vector<int>& ranks) {
  const bool named = std::count(ranks.begin(), ranks.end(), world.rank()) > 0;
  const auto step = [&] {
    if (named) throw InputError("bad input");
  };
  if (scenario == "on_root") world.on_root(step);
  if (scenario == "together") world.together(step);
  if (scenario == "dispatch") dispatch(world, named, !ranks.empty());
  if (scenario == "collectives") exchange(world, ranks, named);
  if (scenario == "transport" && world.is_root()) {
    const char* pml = std::getenv("OMPI_MCA_pml");
    print(pml == nullptr ? "unset" : pml);
  }
  return scenario == "status" && named ? 1 : 0;
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  std::vector<int> ranks;
  for (int i = 2; i < argc; ++i) ranks.push_back(std::stoi(argv[i]));
  World world(join_ranks);
  const int status = world.run([&] { return play(world, argv[1], ranks); }, say);
  std::cerr << "status " + std::to_string(status) + "\n";
  // The launcher would kill the ranks that have yet to print.
  world.everyone().barrier();
  return status;
}
