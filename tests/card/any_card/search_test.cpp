// The search takes the same course on card 0 as on the CPU.

#include "io/task_set.hpp"
#include "kernels/cards.hpp"
#include "tests/card/search_rig.hpp"

namespace arcbatt::engine {
namespace {

TEST(SearchOnCard, EnumeratesAndLearnsThereAndFindsTheSame) {
  const kernels::CardList list = kernels::list_cards();
  if (list.cards.empty()) GTEST_SKIP() << list.why_none;
  const bool is_emulated = list.cards[0].name == "warp emulator";
  const Battery battery({});
  std::vector<arc::Task> tasks = {layered_task()};
  if (!is_emulated) std::ranges::copy(io::load_tasks({}).tasks, std::back_inserter(tasks));
  Engine cpu(battery, tasks, on(DeviceChoice::kCpu));
  Engine card(battery, tasks, on(DeviceChoice::kCuda));
  for (std::uint32_t task = 0; task < tasks.size(); ++task) {
    const std::uint64_t evaluations = is_emulated ? kLayeredEvaluations : 300'000;
    const search::Findings found = searched(card, task, evaluations);
    const search::Findings expected = searched(cpu, task, evaluations);
    EXPECT_TRUE(found.candidates == expected.candidates) << tasks[task].id;
    EXPECT_EQ(found.evaluations, expected.evaluations) << tasks[task].id;
    if (task == 0) expect_layered_answer(found);
  }
  const Statistics statistics = card.statistics();
  EXPECT_EQ(statistics.cpu_kernel_calls, 0U);
  for (const char* const kernel : {"enumerate", "project", "index", "sift", "weigh"}) {
    EXPECT_EQ(statistics.kernels.at(kernel).calls, cpu.statistics().kernels.at(kernel).calls)
        << kernel;
  }
}

}  // namespace
}  // namespace arcbatt::engine
