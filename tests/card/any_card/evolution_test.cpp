// Evolution takes the same course on card 0 as on the CPU.

#include "io/task_set.hpp"
#include "kernels/cards.hpp"
#include "search/evolution/breeder.hpp"
#include "tests/card/rig.hpp"

namespace arcbatt::engine {
namespace {

search::Shelf evolved(Engine& engine, std::uint32_t task, int generations, std::uint64_t litter) {
  search::evolution::Breeder breeder(engine, {});
  breeder.add_seed("def solve(I):\n    return underfill(I, 4, shift(ofcolor(I, 1), DOWN))\n", {});
  search::Shelf shelf;
  shelf.demos = static_cast<std::uint32_t>(engine.tasks()[task].demos.size());
  search::evolution::Population population = breeder.start(task, shelf);
  breeder.visit(population);
  breeder.sow([] { return true; });
  for (int n = 0; n < generations; ++n) breeder.breed(litter);
  return population.shelf;
}

TEST(EvolutionOnCard, FillsTheSameShelves) {
  const kernels::CardList list = kernels::list_cards();
  if (list.cards.empty()) GTEST_SKIP() << list.why_none;
  const bool is_emulated = list.cards[0].name == "warp emulator";
  const Battery battery({});
  const std::vector<arc::Task> tasks = io::load_tasks({}).tasks;
  Engine cpu(battery, tasks, on(DeviceChoice::kCpu));
  Engine card(battery, tasks, on(DeviceChoice::kCuda));
  const int generations = is_emulated ? 2 : 30;
  const std::uint64_t litter = is_emulated ? 100 : UINT64_MAX;
  for (std::uint32_t task = 0; task < (is_emulated ? 1 : tasks.size()); ++task) {
    const search::Shelf shelf = evolved(card, task, generations, litter);
    EXPECT_EQ(shelf.entries.size(), search::Shelf::kCapacity);
    EXPECT_TRUE(shelf == evolved(cpu, task, generations, litter)) << tasks[task].id;
  }
  EXPECT_GT(card.statistics().gpu_tape_evaluations, 1000U);
  EXPECT_EQ(card.statistics().cpu_tape_evaluations, 0U);
}

}  // namespace
}  // namespace arcbatt::engine
