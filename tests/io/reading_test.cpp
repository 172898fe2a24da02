#include <gtest/gtest.h>

#include <random>

#include "base/input_files.hpp"
#include "base/sample.hpp"
#include "io/task_file.hpp"
#include "io/task_set.hpp"
#include "tests/io/scratch.hpp"

namespace arcbatt::io {
namespace {

using Ids = std::vector<std::string>;

const std::string kPair = R"({"input": [[1, 2]], "output": [[2, 1]]})";
const std::string kKeys =
    R"("train": [)" + kPair + R"(], "test": [{"input": [[3], [4]], "output": [[5]]}])";
const std::string kTask = "{" + kKeys + "}";
const std::string kChallenge = R"({"train": [)" + kPair + R"(], "test": [{"input": [[3], [4]]}]})";
const std::string kOtherTask = R"({"train": [)" + kPair + R"(], "test": []})";
const arc::Solution kSolution{arc::Grid{1, 1, {5}}};

arc::Task expected(const std::string& id) {
  return {id, {{{1, 2, {1, 2}}, {1, 2, {2, 1}}}}, {{2, 1, {3, 4}}}};
}

Ids ids_of(const TaskSet& set) {
  Ids ids;
  for (const arc::Task& task : set.tasks) ids.push_back(task.id);
  return ids;
}

std::string with_input(const std::string& grid) {
  return R"({"train": [)" + kPair + R"(, {"input": )" + grid +
         R"(, "output": [[1]]}], "test": []})";
}

TEST(TaskFile, EveryLayoutGivesTheSameTask) {
  const std::string named = R"({"id": "a", )" + kKeys + "}";
  const std::string numbered = R"({"id": 7, )" + kKeys + "}";
  const std::vector<std::tuple<std::string, std::string, Ids>> layouts{
      {"x/t.json", kTask, {"t"}},
      {"t.json", named, {"t"}},
      {"t.JSONL", named, {"a"}},
      {"t.json", named + "\r\n\r\n" + kTask + "\r\n", {"a", "t-3"}},
      {"t.jsonl", R"({"task_id": 12, )" + kKeys + "}", {"12"}},
      {"t.json", "[" + named + "," + kTask + "]", {"a", "t-2"}},
      {"t.json", R"({"a": )" + kTask + R"(, "train": )" + kTask + "}", {"a", "train"}},
      {"t.json", R"({"train": {"a": )" + kTask + R"(}, "test": {}})", {"a"}},
      {"t.json",
       R"({"test": {"input": [[3.0], [4e0]], "output": [[5]]}, "n": [], "train": [)" + kPair + "]}",
       {"t"}},
      {"t.jsonl.gz", kTask, {"t-1"}},
      {"t.json", R"({"k": )" + named + R"(, "0a1b2c3d": )" + numbered + "}", {"a", "0a1b2c3d"}},
      {"t.json", R"({"0a1b2c3d": )" + named + R"(, "k": )" + numbered + "}", {"0a1b2c3d", "k"}},
      {"t.json", R"({"j": )" + named + R"(, "k": )" + named + "}", {"j", "k"}},
      {"t.json", R"({"eval": {"k": )" + named + "}}", {"a"}},
      {"t.json", R"({"version": 2, "train": [)" + named + "," + kTask + "]}", {"a", "train-2"}},
      {"t.json", R"([{"taskKey": "a", "task": )" + kTask + "}]", {"a"}},
      {"t.jsonl", R"({"puzzle_id": "a", "data": )" + kTask + "}", {"a"}},
      {"t.json",
       R"({"Training examples": [{"in": [[1, 2]], "out": [[2, 1]]}], "examples": [)" + kPair + "," +
           kPair + R"(], "testPairs": [{"input_grid": [[3], [4]], "expected_output": [[5]]}]})",
       {"t"}},
      {"t.json", R"({"examples": [[[[1, 2]], [[2, 1]]]], "query": [[[[3], [4]], [[5]]]]})", {"t"}},
  };
  for (const auto& [path, text, ids] : layouts) {
    const TaskFile file = parse_task_file(path, text);
    ASSERT_EQ(file.tasks.size(), ids.size()) << text;
    for (std::size_t i = 0; i < ids.size(); ++i) {
      EXPECT_EQ(file.tasks[i].task, expected(ids[i])) << text;
      EXPECT_EQ(file.tasks[i].solution, kSolution) << text;
    }
  }
}

TEST(TaskFile, AListOfPairsIsATaskWithoutTestInputs) {
  const TaskFile file = parse_task_file("t.json", "[" + kPair + "," + kPair + "]");
  ASSERT_EQ(file.tasks.size(), 1U);
  EXPECT_EQ(file.tasks[0].task.demos.size(), 2U);
  EXPECT_TRUE(file.tasks[0].task.test_inputs.empty());
}

TEST(TaskFile, ASolutionIsNoTaskWhateverItsId) {
  const TaskFile file =
      parse_task_file("t.json", R"({"demo": [[[5]]], "x": [[[5]]], "query": []})");
  EXPECT_EQ(file.solutions.size(), 3U);
}

TEST(TaskFile, FaultsNameThePlaceAndTheCause) {
  const std::string place = "t.json: task t: train pair 2 input";
  const std::vector<std::pair<std::string, std::string>> cases{
      {with_input("[[1, 10]]"), place + ", row 1, column 2: 10 is not a colour"},
      {with_input("[[-1]]"), place + ", row 1, column 1: -1 is not a colour"},
      {with_input("[[2.5]]"), place + ", row 1, column 1: 2.5 is not a colour"},
      {with_input("[[4294967297]]"), place + ", row 1, column 1: 4294967297 is not a colour"},
      {with_input("[[true]]"), place + ", row 1, column 1: true is not a colour"},
      {with_input(R"([["1"]])"), place + ", row 1, column 1: the string \"1\" is not a colour"},
      {with_input("[[1, 2], [3]]"), place + ", row 2: ragged grid"},
      {with_input("[]"), place + ": the grid is empty"},
      {with_input("[[]]"), place + ", row 1: the row is empty"},
      {with_input("[1]"), place + ", row 1: expected a list of colours, found 1"},
      {with_input("null"), place + ": expected a list of rows, found null"},
      {R"({"test": []})", R"(t.json: task t: "train" is missing)"},
      {R"({"train": [], "test": []})", R"(t.json: task t: "train" is empty)"},
      {R"({"train": [)" + kPair + "]}", R"(t.json: task t: "test" is missing)"},
      {R"({"train": [{"input": [[1]]}]})", R"(t.json: task t: train pair 1: "output" is missing)"},
      {R"({"train": [], )" + kKeys + "}", R"(t.json: task t: the key "train" appears twice)"},
      {R"({"demos": [)" + kPair + R"(], "training": [)" + kPair + "]}",
       R"(t.json: task t: either of the keys "demos" and "training" could mean "train")"},
      {R"({"name": "a", "shown": [)" + kPair + "]}",
       R"(t.json: task t: "train" is missing: a task needs demo pairs; its key "shown" holds)"},
      {R"({"a": )" + kTask + R"(, "b": {"n": 1}})", R"(t.json: task b: "train" is missing)"},
      {R"({"\u0000": )" + kTask + "}", "t.json: a task's ID is empty, or is not printable"},
      {"{\"\xE9\": " + kTask + "}", "t.json: a task's ID is empty, or is not printable"},
      {kTask + "\n{}", R"(t.json:2: task t-2: "train" is missing)"},
      {kTask + "\n x", "t.json:2:2: invalid JSON: other text follows"},
      {"{\n  \"train\": [1,]\n}",
       "t.json:2:15: invalid JSON: invalid value, near: \"train\": [1,] }"},
      {"{\"train\": [", "t.json:1:12: invalid JSON: unexpected end"},
      {" \n", "t.json: the file is empty"},
      {std::string(1'000'000, '['),
       "t.json:1:102: invalid JSON: nested deeper than the limit of 100"},
  };
  for (const auto& one : cases) {
    const std::string message = error_of([&] { parse_task_file("t.json", one.first); });
    EXPECT_EQ(message.substr(0, one.second.size()), one.second) << message;
  }
}

TEST(TaskFile, ADamagedFileLoadsOrIsAnInputError) {
  const std::string whole = R"({"train": {"a": )" + kTask + R"(}, "b": [)" + kPair + "]}";
  const std::vector<std::string> pieces{"", "[]", "{}", "null", "0", "\"", ",", "[", "]", "{", "}"};
  std::mt19937 random(1);
  int rejected = 0;
  for (int i = 0; i < 5000; ++i) {
    std::string text = whole;
    const std::size_t start = random() % text.size();
    const std::size_t length = random() % 12;
    text.replace(start, length, pieces[random() % pieces.size()]);
    rejected += error_of([&] { parse_task_file("t.json", text); }).starts_with("t.json") ? 1 : 0;
  }
  EXPECT_GT(rejected, 4000);
}

TEST(InputFiles, EveryEncodingReadsAsUtf8) {
  using namespace std::string_literals;
  const Scratch scratch;
  for (const std::string& bytes : {"a\xC3\xA9"s, "\xEF\xBB\xBF\x61\xC3\xA9"s,
                                   "\xFF\xFE\x61\0\xE9\0"s, "\xFE\xFF\0\x61\0\xE9"s}) {
    EXPECT_EQ(read_text(scratch.write("f", bytes)), "a\xC3\xA9");
  }
}

TEST(TaskSet, FoldersAreSearchedAtAnyDepthAndSortedById) {
  const Scratch scratch;
  scratch.write_all({{"z/deep/a.JSON", kTask},
                     {"b.json", kTask},
                     {"._b.json", "junk"},
                     {".checkpoints/b.json", kOtherTask},
                     {"notes.txt", "junk"}});
  std::filesystem::create_directory_symlink(scratch.path(), scratch.path("z/circle"));
  EXPECT_EQ(ids_of(load_tasks({{scratch.path(), scratch.path("b.json")}, {}, {}})),
            (Ids{"a", "b"}));
}

TEST(TaskSet, TwoDifferentTasksUnderOneIdNameBothFiles) {
  const Scratch scratch;
  scratch.write_all({{"one/a.json", kTask}, {"two/a.json", kOtherTask}});
  const std::string message = error_of([&] { load_tasks({{scratch.path()}, {}, {}}); });
  EXPECT_NE(message.find("one/a.json"), std::string::npos) << message;
  EXPECT_NE(message.find("two/a.json"), std::string::npos) << message;
}

class Kaggle : public testing::Test {
 protected:
  Kaggle() {
    scratch_.write_all({
        {"k/arc-agi_training_challenges.json", R"({"a": )" + kChallenge + "}"},
        {"k/arc-agi_training_solutions.json", R"({"a": [[[5]]]})"},
        {"k/arc-agi_evaluation_challenges.json", R"({"b": )" + kChallenge + "}"},
        {"k/arc-agi_test_challenges.json", R"({"a": )" + kChallenge + "}"},
        {"k/sample_submission.json", R"({"a": [{"attempt_1": [[0]], "attempt_2": [[0]]}]})"},
    });
  }

  [[nodiscard]] TaskSet load(const Ids& splits, const std::string& solutions = "") const {
    const Ids given = solutions.empty() ? Ids{} : Ids{scratch_.write("given.json", solutions)};
    return load_tasks({{scratch_.path("k")}, splits, given});
  }

  Scratch scratch_;
};

TEST_F(Kaggle, ATaskInTwoSplitsIsOneTask) {
  const TaskSet set = load({});
  EXPECT_EQ(set.tasks, (std::vector{expected("a"), expected("b")}));
  EXPECT_EQ(set.solutions, (std::vector{kSolution, arc::Solution(1)}));
}

TEST_F(Kaggle, ASplitTakesOnlyItsOwnTasksAndSolutions) {
  EXPECT_EQ(ids_of(load({"evaluation"})), Ids{"b"});
  EXPECT_EQ(ids_of(load({"evaluation", "test"})), (Ids{"a", "b"}));
  EXPECT_EQ(load({"test"}).solutions, std::vector(1, arc::Solution(1)));
}

TEST_F(Kaggle, SolutionsAreFoundBesideANamedFile) {
  const TaskSet set = load_tasks({{scratch_.path("k/arc-agi_training_challenges.json")}, {}, {}});
  EXPECT_EQ(set.solutions, std::vector(1, kSolution));
}

TEST_F(Kaggle, GivenSolutionsOutrankThoseBeside) {
  EXPECT_EQ(load({"training"}, R"({"a": [[[6]]]})").solutions[0][0], (arc::Grid{1, 1, {6}}));
}

TEST_F(Kaggle, SolutionsThatDoNotBelongAreErrors) {
  const auto message = [&](const std::string& text) {
    return error_of([&] { (void)load({}, text); });
  };
  EXPECT_NE(message(R"({"a": [[[5]], [[5]]]})").find("2 test outputs for the 1"),
            std::string::npos);
  EXPECT_NE(message(R"({"z": [[[5]]]})").find("none of its IDs"), std::string::npos);
  EXPECT_NE(message(kTask).find("--solutions needs"), std::string::npos);
}

TEST(Selection, AppliesIdsThenStartThenCount) {
  TaskSet all;
  for (const char* id : {"a", "b", "c", "d", "e"}) all.tasks.push_back(expected(id));
  all.solutions.resize(5);
  const auto chosen = [&](const Selection& selection) {
    return ids_of(select_tasks(all, selection));
  };
  EXPECT_EQ(chosen({{}, 1, 2, 0}), (Ids{"b", "c"}));
  EXPECT_EQ(chosen({{}, 3, 9, 0}), (Ids{"d", "e"}));
  EXPECT_EQ(chosen({{"e", "a", "c", "a"}, 1, 0, 0}), (Ids{"c", "e"}));
  EXPECT_EQ(chosen({{}, 0, -3, 7}).size(), 3U);
  EXPECT_EQ(chosen({{}, 3, INT64_MIN, 7}), (Ids{"d", "e"}));
  EXPECT_TRUE(error_of([&] { chosen({{"x"}, 0, 0, 0}); }).starts_with("-i x: no such ID"));
  EXPECT_TRUE(error_of([&] { chosen({{}, 5, 0, 0}); }).starts_with("-s 5: out of range"));
}

TEST(Sample, IsFixedByItsSeed) {
  // The standard's mt19937_64 starts, from seed 5489, with 14514284786278117030.
  EXPECT_EQ(sample_positions(1000, 1, 5489), std::vector<std::size_t>{30});
  EXPECT_NE(sample_positions(1000, 5, 1), sample_positions(1000, 5, 2));
}

TEST(Sample, IsDistinctAscendingAndEven) {
  std::vector<int> drawn(10);
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    const auto sample = sample_positions(10, 3, seed);
    ASSERT_TRUE(sample.size() == 3 && sample[0] < sample[1] && sample[1] < sample[2]);
    for (const std::size_t position : sample) ++drawn.at(position);
  }
  for (const int count : drawn) EXPECT_NEAR(count, 600, 80);
}

}  // namespace
}  // namespace arcbatt::io
