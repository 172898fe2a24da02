#include "bench/bench.hpp"

#include <gtest/gtest.h>

#include "bench/report.hpp"
#include "io/solver_set.hpp"
#include "io/task_set.hpp"
#include "kernels/cpu_device.hpp"

namespace arcbatt::bench {
namespace {

using namespace kernels;

/// Right, but for the last item of a batch of three.
class FaultyCard : public Device {
 public:
  std::string name() const override { return "faulty"; }
  void objects(std::span<const ObjectsItem> items, MaskLists& out) override {
    cpu_.objects(items, out);
    spoil(out);
  }
  void fgpartition(std::span<const Board* const> grids, MaskLists& out) override {
    cpu_.fgpartition(grids, out);
    spoil(out);
  }
  void palette(std::span<const Board* const> grids, std::span<Palette> out) override {
    if (grids.size() == 3) grids = grids.first(2);  // The third result is never written.
    cpu_.palette(grids, out);
  }
  void occurrences(std::span<const OccurrencesItem> items, std::span<Mask> out) override {
    cpu_.occurrences(items, out);
    if (items.size() == 3) out[2].rows[0] ^= 1;
  }
  void gravitate(std::span<const GravitateItem> items, std::span<Point> out) override {
    cpu_.gravitate(items, out);
    if (items.size() == 3) ++out[2].j;
  }
  void orient(std::span<const OrientItem> items, std::span<Board> out) override {
    cpu_.orient(items, out);
    if (items.size() == 3) out[2].planes[3].rows[0] ^= 1;
  }
  void shift(std::span<const ShiftItem> items, std::span<Board> out) override {
    cpu_.shift(items, out);
    if (items.size() == 3) ++out[2].width;
  }
  void compare(std::span<const CompareItem> items, std::span<Comparison> out) override {
    cpu_.compare(items, out);
    if (items.size() == 3) ++out[2].equal_cells;
  }
  void run_tapes(const TapeLibrary& library, std::span<const tape::Job> jobs,
                 std::span<tape::Result> results, std::span<Board> outputs) override {
    cpu_.run_tapes(library, jobs, results, outputs);
  }

 private:
  static void spoil(MaskLists& lists) {
    if (lists.size() != 3) return;
    lists.masks.push_back(Mask{});
    ++lists.offsets.back();
  }

  Device& cpu_ = cpu_device(best_isa());
};

class Bench : public testing::Test {
 protected:
  io::TaskSet set = io::load_tasks({});
  engine::Battery battery = io::load_solvers({}).battery;
  FaultyCard card;
  Fixture fixture{battery, set.tasks, {}, cpu_device(best_isa()), &card, 1'000'000};
};

TEST_F(Bench, AWrongResultOfAnyKernelStopsTheTiming) {
  fixture.largest_batch = 8;
  const Report report = measure(kernel_benchmarks(), fixture, {{}, {1, 3, 8}, 1});
  std::vector<Mismatch> expected;
  for (const Benchmark& kernel : kernel_benchmarks()) {
    expected.push_back({kernel.name, Way::kCard, 3, 2});
  }
  EXPECT_EQ(expected.size(), 8U);
  EXPECT_TRUE(report.mismatches == expected);
  EXPECT_TRUE(report.series.empty());
  EXPECT_NE(bench::bench_text(report, "").find("item 3 of 3 differs"), std::string::npos);
}

TEST_F(Bench, GridsInMemoryAreBoundedAndEvaluationsFillOneCall) {
  fixture.card = nullptr;
  EXPECT_EQ(kernel_benchmarks().front().make(fixture)->size(), kMostGridsInCall);
  EXPECT_EQ(make_pipeline(fixture)->size(), kMostGridsInCall);
  EXPECT_EQ(make_tapes(fixture)->size(), 1'000'000U);
}

TEST(BenchReport, ShowsWhereTheCardLoses) {
  const auto figure = [](double median) { return Figure{median, median, 1.5 * median, 3}; };
  Report report;
  report.card = "a card";
  report.series = {{"o_g",
                    {{1, figure(800), figure(200), figure(20'000)},
                     {1'000, figure(800), figure(200), figure(50)}},
                    117,
                    {},
                    {}},
                   {"p_g", {{1'000, figure(80), figure(10), figure(40)}}, {}, {}, {}}};
  std::string text = bench::bench_text(report, "a CPU");
  const auto both_blank = [](char a, char b) { return a == ' ' && b == ' '; };
  text.erase(std::unique(text.begin(), text.end(), both_blank), text.end());
  for (const char* line : {"\no_g 1 800 50% 200 50% 4.00x 20,000 50% 0.01x\n",
                           "\no_g 1,000 800 50% 200 50% 4.00x 50.0 50% 4.00x\n", "\no_g 117 1\n",
                           "\np_g never 1,000\n"}) {
    EXPECT_NE(text.find(line), std::string::npos) << line << text;
  }
}

}  // namespace
}  // namespace arcbatt::bench
