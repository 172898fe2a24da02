// The search on an emulated card that is short of memory, or fails, and what it sends there.

#include <cstdlib>
#include <iostream>

#include "tests/card/search_rig.hpp"
#include "tests/emulator/emulator.hpp"

namespace arcbatt::engine {
namespace {

class SearchFallback : public testing::Test {
 protected:
  void TearDown() override { emulator::configure({}); }

  /// Under `--device auto`, the first search times the CPU and the second tries the card.
  void expect_the_cpus_findings(const emulator::Settings& settings) {
    emulator::configure(settings);
    Options options = on(DeviceChoice::kAuto);
    options.warn = [this](const std::string& text) { warnings.push_back(text); };
    Engine engine(battery, tasks, options);
    const search::Findings expected = searched(engine, 0, kLayeredEvaluations);
    EXPECT_EQ(emulator::counters().launches, 0U);
    const search::Findings found = searched(engine, 0, kLayeredEvaluations);
    expect_layered_answer(found);
    EXPECT_TRUE(found.candidates == expected.candidates);
    EXPECT_EQ(found.evaluations, expected.evaluations);
    device = engine.device();
  }

  const Battery battery{{}};
  const std::vector<arc::Task> tasks = {layered_task()};
  std::vector<std::string> warnings;
  std::string device;
};

TEST_F(SearchFallback, AFullCardIsKeptAndTheCpuDoesTheSearch) {
  expect_the_cpus_findings({.free_bytes = 1 << 20});
  EXPECT_GT(emulator::counters().failed_allocations, 0U);
  EXPECT_EQ(device, "warp emulator");
  EXPECT_TRUE(warnings.empty());
}

TEST_F(SearchFallback, ACardThatFailsMidwayIsGivenUp) {
  expect_the_cpus_findings({.fail_launch = 9});
  EXPECT_EQ(device, "cpu");
  EXPECT_EQ(warnings.size(), 1U);
}

// To count the traffic of a longer search, set ARCBATT_EVALUATIONS.
TEST(SearchTraffic, IsShortRecordsInFewLaunches) {
  const char* const asked = std::getenv("ARCBATT_EVALUATIONS");
  arc::Task task = layered_task();
  // With one cell of noise in each demo no short program fits, so the search goes on.
  for (std::size_t n = 0; n < task.demos.size(); ++n)
    task.demos[n].output.cells[5 + 6 * n] = static_cast<std::int8_t>(5 + n);
  const Battery battery({});
  emulator::configure({.free_bytes = 4ULL << 30});
  Engine engine(battery, {&task, 1}, on(DeviceChoice::kCuda));
  const std::uint64_t spent =
      searched(engine, 0, asked != nullptr ? std::stoul(asked) : kLayeredEvaluations).evaluations;
  const emulator::Counters counted = emulator::counters();
  std::cout << spent << " evaluations: " << counted.launches << " launches, "
            << counted.bytes_uploaded << " bytes up, " << counted.bytes_downloaded
            << " bytes down\n";
  EXPECT_GT(counted.launches, 0U);
  EXPECT_LT(counted.launches, spent / 4);
  EXPECT_LT(counted.bytes_downloaded, 100 * spent);
  emulator::configure({});
}

}  // namespace
}  // namespace arcbatt::engine
