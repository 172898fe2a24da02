#include <gtest/gtest.h>

#include <functional>
#include <set>

#include "base/input_files.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "io/output_kind.hpp"
#include "io/results/digest.hpp"
#include "io/submission.hpp"
#include "tests/io/scratch.hpp"

namespace arcbatt::io {
namespace {

namespace fs = std::filesystem;

const arc::Grid kDot{1, 1, {7}};
const arc::Grid kRow{1, 2, {1, 2}};
const std::vector<arc::Task> kTasks{{"a", {{kDot, kRow}}, {kDot, kRow}}};

TEST(OutputFile, AnEarlierFileLastsUntilTheCommit) {
  const Scratch scratch;
  const std::string path = scratch.write("out", "old");
  OutputFile(path).write("abandoned");
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
  OutputFile file(path);
  file.write("new");
  EXPECT_EQ(read_text(path), "old");
  file.commit();
  EXPECT_EQ(read_text(path), "new");
}

TEST(OutputFile, IsWrittenThroughALink) {
  const Scratch scratch;
  fs::create_symlink(scratch.write("real", "old"), scratch.path("link"));
  OutputFile file(scratch.path("link"));
  file.commit();
  EXPECT_TRUE(fs::is_symlink(scratch.path("link")));
  EXPECT_EQ(read_text(scratch.path("real")), "");
}

TEST(OutputFile, PathsAreCheckedBeforeTheWork) {
  const Scratch scratch;
  const std::string input = scratch.write("in.json", "kept");
  const auto error = [&](const std::vector<std::string>& paths) {
    std::vector<Output> outputs;
    outputs.reserve(paths.size());
    for (const std::string& path : paths) outputs.push_back({path, FileKind::kResults});
    return error_of([&] { check_outputs(outputs, {input}); });
  };
  EXPECT_EQ(error({scratch.path("new/folder/out")}), "no error");
  EXPECT_TRUE(fs::is_empty(scratch.path("new/folder")));
  EXPECT_TRUE(error({scratch.path("new/../in.json")}).ends_with("it is an input of this run"));
  EXPECT_TRUE(error({scratch.path("new")}).ends_with("it is a folder"));
  EXPECT_TRUE(error({scratch.path("x"), scratch.path("./x")}).ends_with("the same path"));
  EXPECT_TRUE(error({input + "/out"}).ends_with("Not a directory"));
  EXPECT_EQ(read_text(input), "kept");
}

TEST(Submission, HasTwoValidAttemptsForEveryQuestion) {
  const arc::Grid too_wide{1, 31, std::vector<std::int8_t>(31)};
  engine::TaskRecord record;
  record.answers = {kDot, too_wide};
  const auto text = [&](const Questions& questions) {
    return submission_text(questions, {kTasks, {}, {}}, {&record, 1});
  };
  const std::string blank = R"({"attempt_1":[[0,0],[0,0]],"attempt_2":[[0,0],[0,0]]})";
  EXPECT_EQ(text({{"a", 2}, {"b\"", 1}}), R"({"a":[{"attempt_1":[[7]],"attempt_2":[[7]]},)" +
                                              blank + R"(],"b\"":[)" + blank + "]}\n");
  record.runners_up = {kRow, kRow};
  EXPECT_EQ(text({{"a", 1}}), R"({"a":[{"attempt_1":[[7]],"attempt_2":[[1,2]]}]})"
                              "\n");
}

RunResult small_result() {
  RunResult result;
  result.solvers.resize(2);
  result.effort.ranks.resize(1);
  engine::TaskRecord& record = result.records.emplace_back();
  record.answers = {kRow};
  record.attempts.resize(1);
  record.attempts[0].fault = {3, 1, 1};
  record.matrix.resize(1);
  return result;
}

TEST(Digest, ChangesWithEveryResult) {
  using Record = engine::TaskRecord;
  const std::vector<std::function<void(Record&)>> changes{
      [](Record&) {},
      [](Record& r) { r.solver = 0; },
      [](Record& r) { r.timed_out = true; },
      [](Record& r) { r.answers[0].cells[1] = 3; },
      [](Record& r) { std::swap(r.answers[0].height, r.answers[0].width); },
      [](Record& r) { std::swap(r.answers, r.runners_up); },
      [](Record& r) { r.attempts[0].solver = 1; },
      [](Record& r) { r.attempts[0].evaluations = 1; },
      [](Record& r) { r.attempts[0].demos_right = 1; },
      [](Record& r) { r.attempts[0].stopped_at = 1; },
      [](Record& r) { r.attempts[0].cells_right = 0.5; },
      [](Record& r) { r.attempts[0].outcome = engine::Outcome::kFailed; },
      [](Record& r) { r.attempts[0].fault.line = 4; },
      [](Record& r) { r.attempts[0].fault.primitive = 2; },
      [](Record& r) { r.attempts[0].fault.reason = 2; },
      [](Record& r) {
        r.left_out = {2, 2, 0, 0};
      },
      [](Record& r) {
        r.left_out = {2, 2, 1, 0};
      },
      [](Record& r) { r.matrix[0].cells_right = 0.5; },
      [](Record& r) { r.matrix[0].outcome = engine::Outcome::kRight; },
  };
  std::set<std::string> digests;
  for (const auto& change : changes) {
    RunResult result = small_result();
    change(result.records[0]);
    EXPECT_TRUE(digests.insert(digest(kTasks, result)).second) << "change " << digests.size();
  }
}

TEST(Digest, IgnoresTimesRanksAndWhereASolverIsKept) {
  RunResult result = small_result();
  result.records[0].seconds = 1;
  result.records[0].attempts[0].seconds = 1;
  result.effort.ranks.resize(3);
  result.effort.statistics.gpu_kernel_calls = 5;
  result.solvers[0].path = "elsewhere.py";
  result.solvers[0].line += 10;
  result.records[0].attempts[0].fault.line += 10;
  EXPECT_EQ(digest(kTasks, result), digest(kTasks, small_result()));
}

TEST(DataHash, ChangesWithOneCell) {
  std::vector tasks = kTasks;
  tasks[0].test_inputs[1].cells[0] = 0;
  EXPECT_NE(data_hash(tasks), data_hash(kTasks));
}

TEST(Text, NumbersReadAsPeopleWriteThem) {
  EXPECT_EQ(with_commas(999), "999");
  EXPECT_EQ(count_of(1234567, "task"), "1,234,567 tasks");
  EXPECT_EQ(count_of(1, "task"), "1 task");
  EXPECT_EQ(duration_text(0.01234), "12.3 ms");
}

}  // namespace
}  // namespace arcbatt::io
