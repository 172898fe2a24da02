#include "io/results/packed_attempts.hpp"

#include <gtest/gtest.h>

#include <tuple>

#include "base/input_error.hpp"
#include "base/random.hpp"

namespace arcbatt::io {
namespace {

using engine::AttemptRecord;
using engine::TaskRecord;

constexpr std::uint32_t kBattery = 300;

/// The attempts from `first` to `end` of one made-up task, with two demos.
TaskRecord made_up(std::uint32_t first, std::uint32_t end) {
  TaskRecord record;
  record.first_solver = first;
  for (std::uint32_t solver = first; solver < end; ++solver) {
    Random random(solver);
    const auto draw = [&](int bound) { return static_cast<std::uint16_t>(random.below(bound)); };
    const auto outcome = [&] { return static_cast<engine::Outcome>(draw(6)); };
    record.attempts.push_back({solver,
                               draw(400),
                               draw(3),
                               draw(3),
                               0.1F * draw(9),
                               1e-7F * draw(9999),
                               {70'000U * draw(3), draw(40), draw(5)},
                               outcome()});
    for (int demo = 0; demo < 2; ++demo) {
      record.matrix.push_back({0.01F * draw(100), outcome()});
    }
  }
  return record;
}

engine::PackedAttempts packed(TaskRecord record) {
  pack_attempts(record, std::vector<engine::Solver>(kBattery));
  EXPECT_TRUE(record.attempts.empty() && record.matrix.empty());
  return record.packed.at(0);
}

TEST(PackedAttempts, ComeBackWholeWithTheirTimesRounded) {
  const TaskRecord record = made_up(17, kBattery);
  TaskRecord copy;
  unpack_attempts(packed(record).bytes, copy);
  ASSERT_TRUE(copy.attempts.size() == record.attempts.size() &&
              copy.matrix.size() == record.matrix.size());
  const auto fields = [](const AttemptRecord& a) {
    return std::tie(a.solver, a.evaluations, a.demos_right, a.stopped_at, a.cells_right, a.fault,
                    a.outcome);
  };
  for (std::size_t n = 0; n < copy.attempts.size(); ++n) {
    EXPECT_TRUE(fields(copy.attempts[n]) == fields(record.attempts[n])) << n;
    EXPECT_NEAR(copy.attempts[n].seconds, record.attempts[n].seconds,
                record.attempts[n].seconds / 16);
  }
  for (std::size_t n = 0; n < copy.matrix.size(); ++n) {
    EXPECT_TRUE(copy.matrix[n].cells_right == record.matrix[n].cells_right &&
                copy.matrix[n].outcome == record.matrix[n].outcome);
  }
  EXPECT_EQ(packed(record).counts.evaluations, record.counts().evaluations);
}

TEST(PackedAttempts, HaveAHashOfAllButTheirTimesAndWhereTheyWereCut) {
  const std::uint64_t whole = packed(made_up(0, kBattery)).hash;
  EXPECT_EQ(packed(made_up(0, 99)).hash + packed(made_up(99, kBattery)).hash, whole);
  const auto changed = [](void (*change)(TaskRecord&)) {
    TaskRecord record = made_up(0, kBattery);
    change(record);
    return packed(record).hash;
  };
  EXPECT_EQ(changed([](TaskRecord& record) { record.attempts[5].seconds = 9; }), whole);
  EXPECT_NE(changed([](TaskRecord& record) { ++record.attempts[5].fault.line; }), whole);
  EXPECT_NE(changed([](TaskRecord& record) { record.attempts[5].fault.primitive = 41; }), whole);
  EXPECT_NE(changed([](TaskRecord& record) { record.matrix[5].cells_right = 1; }), whole);
}

TEST(PackedAttempts, ThatAreCutShortAreRefused) {
  const std::vector<std::byte> bytes = packed(made_up(0, 9)).bytes;
  TaskRecord copy;
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_THROW(unpack_attempts(std::span(bytes).first(size), copy), InputError) << size;
}

}  // namespace
}  // namespace arcbatt::io
