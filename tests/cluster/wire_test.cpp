#include "cluster/wire.hpp"

#include <gtest/gtest.h>

namespace arcbatt::cluster {
namespace {

std::vector<arc::Task> some_tasks() {
  const arc::Grid wide{1, 3, {1, 2, 9}};
  const arc::Grid tall{2, 1, {0, 7}};
  return {{"first", {{wide, tall}, {tall, tall}}, {wide}}, {std::string("a\0b", 3), {}, {}}};
}

template <typename T>
T round_trip(const T& value) {
  return unpack<T>(pack(value));
}

TEST(Wire, TasksSurviveFromAVectorOrASpan) {
  const auto tasks = some_tasks();
  EXPECT_EQ(round_trip(tasks), tasks);
  EXPECT_EQ(unpack<std::vector<arc::Task>>(pack(std::span(tasks))), tasks);
}

TEST(Wire, ARecordSurvives) {
  engine::TaskRecord record;
  record.task = 7;
  record.solver = 3;
  record.timed_out = true;
  record.answers = {{1, 1, {4}}};
  record.runners_up = {{1, 2, {5, 6}}};
  record.attempts = {{}, {3, 4, 2, 1, 0.5F, 0.25F, {9, 8, 7}, engine::Outcome::kFailed}};
  record.matrix = {{0.75F, engine::Outcome::kOverBudget}};
  record.seconds = 1.5;

  const auto copy = round_trip(record);
  EXPECT_EQ(std::tie(copy.task, copy.solver, copy.timed_out, copy.seconds),
            std::tuple(7U, 3, true, 1.5));
  EXPECT_EQ(copy.answers, record.answers);
  EXPECT_EQ(copy.runners_up, record.runners_up);
  ASSERT_EQ(copy.attempts.size(), 2);
  EXPECT_EQ(copy.attempts[1].fault, record.attempts[1].fault);
  EXPECT_EQ(copy.attempts[1].outcome, engine::Outcome::kFailed);
  ASSERT_EQ(copy.matrix.size(), 1);
  EXPECT_EQ(copy.matrix[0].cells_right, 0.75F);
}

TEST(Wire, AReportSurvivesWithItsProfiles) {
  io::RankReport report;
  report.host = "node";
  report.phases.wait = 2.5;
  report.statistics.shared_hits = 11;
  report.statistics.kernels = {{"o_g", {1, 2}}, {"shift", {3, 4}}};

  const auto copy = round_trip(report);
  EXPECT_EQ(copy.host, "node");
  EXPECT_EQ(copy.phases.wait, 2.5);
  EXPECT_EQ(copy.statistics.shared_hits, 11);
  EXPECT_EQ(copy.statistics.kernels.at("shift").nanoseconds, 4);
  EXPECT_TRUE(copy.statistics.primitives.empty());
}

TEST(Wire, NoSelectionDiffersFromAnEmptyOne) {
  using Kept = std::optional<std::vector<std::size_t>>;
  for (const Kept& kept : {Kept(), Kept(std::in_place), Kept({2, 5})}) {
    EXPECT_EQ(round_trip(kept), kept);
  }
}

TEST(Wire, AMessageOfTheWrongLengthIsRefused) {
  using Tasks = std::vector<arc::Task>;
  Bytes bytes = pack(some_tasks());
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(unpack<Tasks>(std::span(bytes).first(size)), std::runtime_error) << size;
  }
  bytes.emplace_back();
  EXPECT_THROW(unpack<Tasks>(bytes), std::runtime_error);
  EXPECT_THROW(unpack<Tasks>(Bytes(16, std::byte{0xff})), std::runtime_error);
}

}  // namespace
}  // namespace arcbatt::cluster
