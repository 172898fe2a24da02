#include "search/answers.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace arcbatt::search {
namespace {

arc::Grid dot(std::int8_t colour) { return {1, 1, {colour}}; }

Candidate fit(const std::string& source, float bits, std::vector<arc::Grid> answers) {
  Candidate candidate;
  candidate.source = source;
  candidate.bits = bits;
  candidate.cells_right = 1;
  candidate.answers = std::move(answers);
  return candidate;
}

arc::Task task_with(std::vector<arc::Grid> test_inputs) {
  arc::Task task;
  task.demos.push_back({dot(8), dot(9)});
  task.test_inputs = std::move(test_inputs);
  return task;
}

TEST(Candidates, RankTheSameInWhateverOrderTheyCome) {
  Candidates all{fit("a", 30, {dot(1)}), fit("b", 30, {dot(1)}), fit("c", 20, {dot(2)}),
                 fit("d", 40, {dot(2)}), fit("e", 10, {dot(3)})};
  all[4].demos_wrong = 1;
  all[4].cells_right = 0.5F;
  const Candidates expected{all[2], all[0], all[4]};
  do {
    Candidates ranked;
    for (const Candidate& candidate : all) add_candidate(ranked, candidate);
    ASSERT_TRUE(ranked == expected);
  } while (std::ranges::next_permutation(all, {}, &Candidate::source).found);
}

TEST(Answers, AreChosenForEachTestInputFromTheProgramsThatGiveAGrid) {
  const Answers answers =
      answer_task(task_with({dot(7), dot(7)}),
                  {fit("a", 10, {dot(1), {}}), fit("b", 20, {dot(1), dot(2)}),
                   fit("c", 30, {dot(3), dot(4)}), fit("unused", 40, {dot(5), dot(6)})});
  EXPECT_TRUE(answers.grids(1) == (std::vector{dot(1), dot(2)}));
  EXPECT_TRUE(answers.grids(2) == (std::vector{dot(3), dot(4)}));
  EXPECT_EQ(answers.programs.size(), 3U);
}

TEST(Answers, HaveConfidencesThatFallAndSumToAtMostOne) {
  Candidates candidates{fit("a", 10, {dot(1), dot(1)}), fit("b", 12, {dot(1), dot(2)}),
                        fit("c", 30, {dot(3), {}}), fit("d", 90, {dot(4), dot(2)})};
  const Answers answers = answer_task(task_with({dot(7), dot(7)}), candidates, 10);
  ASSERT_EQ(answers.choices[0].size(), 3U);
  ASSERT_EQ(answers.choices[1].size(), 2U);
  for (const std::vector<RankedAnswer>& ranked : answers.choices) {
    EXPECT_TRUE(std::ranges::is_sorted(ranked, std::greater(), &RankedAnswer::confidence));
    double sum = 0;
    for (const RankedAnswer& answer : ranked) sum += answer.confidence;
    EXPECT_GT(ranked.back().confidence, 0);
    EXPECT_LE(sum, 1);
  }
  // The second test input has a rival that is nearly as short.
  EXPECT_GT(answers.confidence(0, 1), answers.confidence(1, 1));
}

TEST(Answers, DifferEvenIfNothingIsFoundForABlackCell) {
  const Answers answers = answer_task(task_with({dot(0)}), {});
  EXPECT_FALSE(answers.grids(1) == answers.grids(2));
  EXPECT_FALSE(answers.fits());
  EXPECT_EQ(answers.origin(0), "fallback");
  EXPECT_EQ(answers.confidence(0, 1), 0);
}

TEST(Answers, HaveOverThirtyCellsASideOnlyIfTheTaskDoes) {
  const arc::Grid wide{1, 31, std::vector<std::int8_t>(31, 1)};
  const Candidates candidates{fit("a", 10, {wide}), fit("b", 20, {dot(2)})};
  EXPECT_TRUE(answer_task(task_with({dot(7)}), candidates).grids(1)[0] == dot(2));
  EXPECT_TRUE(answer_task(task_with({wide}), candidates).grids(1)[0] == wide);
}

}  // namespace
}  // namespace arcbatt::search
