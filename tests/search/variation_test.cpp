// Properties of every mutant, not only of those that selection keeps. For a longer run, set
// ARCBATT_MUTANTS.

#include "search/evolution/variation.hpp"
#include "lang/loader.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <set>

#include "engine/tape_executor.hpp"
#include "engine/trials.hpp"
#include "io/task_set.hpp"
#include "ops/picture.hpp"
#include "search/candidate_sink.hpp"
#include "search/evolution/breeder.hpp"
#include "search/library/rescoring.hpp"

namespace arcbatt::search::evolution {
namespace {

using kernels::tape::Status;

constexpr std::string_view kLookup =
    "def solve(S, I):\n    x = last(first(S))\n    return paint(I, asobject(crop(x, ORIGIN, "
    "shape(x))))\n";
constexpr std::string_view kDialect =
    "def solve(S, I, C):\n    x = o_g(I, R5)\n    return fill(I, get_color_rank_t(I, L1), "
    "mapply(box, x))\n";

/// Walks at random from the battery's solvers, with no selection.
class Mutants : public testing::Test {
 protected:
  struct Mutant {
    Program program;
    Change change;
  };

  Mutants() {
    for (const engine::Solver& solver : battery.solvers()) add_seed(solver.source);
    add_seed(kLookup);
    add_seed(kDialect);
  }

  void add_seed(std::string_view source) {
    if (const std::optional<Program> program = read_program(source)) {
      strangers.push_back(&seeds.emplace_back(Strain{*program, 0, {}}));
    }
  }

  std::vector<Mutant> walk(const arc::Task& task) {
    const char* const asked = std::getenv("ARCBATT_MUTANTS");  // NOLINT(concurrency-mt-unsafe)
    const std::size_t count = (asked != nullptr ? std::stoul(asked) : 6000) / tasks.size();
    typer.set_task(task);
    variation.set_task(task);
    const Variation::Setting setting{false, random.chance(50), strangers, {}};
    std::vector<Mutant> mutants;
    while (mutants.size() < count) {
      const Program& seed = random.among(strangers)->program;
      const Program& parent =
          mutants.empty() || random.chance(40) ? seed : random.among(mutants).program;
      const std::optional<Program> child = random.chance(15) ? variation.transplant(seed, setting)
                                                             : variation.mutate(parent, setting);
      if (child && count_calls(child->term) <= 64) mutants.push_back({*child, variation.change()});
    }
    return mutants;
  }

  const engine::SourceFile file = engine::embedded_battery();
  const engine::Battery battery{{&file, 1}};
  const std::vector<arc::Task> tasks = io::load_tasks({}).tasks;
  engine::Engine engine{battery, tasks, {}};
  Typer typer;
  Random random{1};
  Variation variation{typer, random};
  std::deque<Strain> seeds;
  std::vector<const Strain*> strangers;
};

TEST_F(Mutants, ComeFromEveryKindOfChangeAndReadBackFromTheirTextAndTheirNodes) {
  std::map<Change, int> counts;
  for (const arc::Task& task : tasks) {
    for (const auto& [program, change] : walk(task)) {
      ++counts[change];
      const std::string text = source_of(program);
      EXPECT_TRUE(unflattened(flattened(program.term)) == program.term) << text;
      const Program again = read_program(text).value_or(Program());
      // Reading folds a call on facts alone into a fact, once.
      const std::string settled = source_of(again);
      EXPECT_EQ(source_of(read_program(settled).value_or(Program())), settled);
      EXPECT_TRUE(again.term == program.term || !facts_of(program.term).empty()) << text;
    }
  }
  EXPECT_EQ(counts.size(), static_cast<std::size_t>(Change::kRecolour) + 1);
}

TEST(Programs, AreRefusedIfTooDeepToWalkOrTooLongToPrint) {
  const auto is_read = [](std::string_view line, int lines) {
    std::string source = "def solve(I):\n    x = I\n";
    while (lines-- > 0) source += line;
    return read_program(source + "    return x\n").has_value();
  };
  EXPECT_TRUE(is_read("    x = vmirror(x)\n", 1000));
  EXPECT_FALSE(is_read("    x = vmirror(x)\n", 3000));
  EXPECT_TRUE(is_read("    x = hconcat(x, x)\n", 100));
  EXPECT_FALSE(is_read("    x = (x, x)\n", 100));
  EXPECT_FALSE(unflattened(std::vector<FlatNode>{{"", true, {0}}}));
  EXPECT_FALSE(unflattened(std::vector<FlatNode>{{"", true, {}}}));
}

TEST_F(Mutants, HaveTapesThatGiveWhatTheInterpreterMakesOfTheirText) {
  engine::Trials trials(engine);
  std::map<Status, std::size_t> counts;
  for (const arc::Task& task : tasks) {
    trials.set_task(task);
    const std::vector<Mutant> mutants = walk(task);
    trials.clear_tapes();
    std::vector<engine::Trials::Trial> batch;
    std::vector<engine::Evaluation> evaluations;
    engine::SourceFile texts{"mutants.py", std::string(lang::kAscendingNote) + "\n"};
    for (const Mutant& mutant : mutants) {
      const std::string text = source_of(mutant.program);
      ASSERT_TRUE(typer.is_linkable(mutant.program)) << text;
      const std::optional<std::uint32_t> start = typer.link(mutant.program, {}, trials.tapes());
      if (!start) continue;  // It needs too many registers.
      const auto n = static_cast<std::uint32_t>(batch.size());
      batch.push_back({*start, random.below(task.demos.size() + task.test_inputs.size())});
      evaluations.push_back({n, 0, batch.back().grid});
      texts.text.append("def solve_").append(std::to_string(n)).append(text, text.find('('));
    }
    EXPECT_GT(batch.size(), mutants.size() * 9 / 10);

    const engine::Battery printed({&texts, 1});
    ASSERT_EQ(printed.solvers().size(), batch.size()) << printed.rejections().at(0).message;
    engine::Options options;
    options.executor = engine::Executor::kInterpreter;
    engine::Engine oracle(printed, {&task, 1}, options);
    std::vector<engine::Score> scores;
    std::vector<arc::Grid> expected;
    oracle.evaluate(evaluations, scores, &expected);

    const auto results = trials.run(batch, engine::tick_limit({kUsualWork}), true);
    for (std::size_t n = 0; n < batch.size(); ++n) {
      ++counts[results[n].status];
      if (results[n].status == Status::kLeftBoard) continue;
      arc::Grid grid;
      trials.fetch(n, grid);
      ASSERT_TRUE(grid == expected[n]) << task.id << "\n" << printed.solvers()[n].source;
    }
  }
  EXPECT_GT(counts[Status::kFinished], counts[Status::kFailed] + counts[Status::kLeftBoard]);
  EXPECT_GT(counts[Status::kFailed], 0U);
}

TEST_F(Mutants, ReadOnlyNumbersAndPairsOfTheDemos) {
  int facts = 0;
  for (const arc::Task& task : tasks) {
    for (const Mutant& mutant : walk(task)) {
      facts += static_cast<int>(facts_of(mutant.program.term).size());
      for (const Term& fact : facts_of(mutant.program.term)) {
        const lang::Value value = typer.value_of(fact, mutant.program.language);
        ASSERT_TRUE(value.is_integer() || value.kind() == lang::Kind::kPair)
            << source_of(mutant.program);
      }
    }
  }
  EXPECT_GT(facts, 100);
}

TEST_F(Mutants, OnTheShelfEarnTheirMarksFromTheirText) {
  Breeder breeder(engine, {});
  for (const engine::Solver& solver : battery.solvers()) breeder.add_seed(solver.source, {});
  engine::Differs differs({}, {});
  for (std::uint32_t task = 0; task < tasks.size(); task += 4) {
    Shelf shelf;
    shelf.demos = static_cast<std::uint32_t>(tasks[task].demos.size());
    Population population = breeder.start(task, shelf);
    breeder.visit(population);
    breeder.sow([] { return true; });
    for (int generation = 0; generation < 4; ++generation) breeder.breed();
    EXPECT_EQ(population.shelf.entries.size(), Shelf::kCapacity);
    for (const Entry& entry : population.shelf.entries) {
      EXPECT_TRUE(rescore(tasks[task], entry.source, differs).marks == entry.marks) << entry.source;
    }
  }
}

TEST(Generations, DoLittleWorkBetweenLooksAtTheClockAndNoneOnceLate) {
  arc::Task task{"many", {}, {{1, 1, {1}}}};
  for (int n = 0; n < 1000; ++n) {
    const auto cell = [&](int unit) { return static_cast<std::int8_t>(n / unit % 10); };
    task.demos.push_back({{1, 3, {cell(1), cell(10), cell(100)}}, {1, 2, {cell(3), cell(7)}}});
  }
  const engine::SourceFile file = engine::embedded_battery();
  const engine::Battery battery({&file, 1});
  engine::Engine engine(battery, {&task, 1}, {});
  Breeder breeder(engine, {});
  for (const engine::Solver& solver : battery.solvers()) breeder.add_seed(solver.source, {});
  Shelf shelf;
  shelf.demos = 1000;
  Population population = breeder.start(0, shelf);
  constexpr std::uint64_t kInTime = 30'000;
  breeder.visit(population, [&] { return breeder.tally().evaluations > kInTime; });
  breeder.sow([] { return true; });
  breeder.breed();
  EXPECT_GT(breeder.tally().evaluations, kInTime);
  EXPECT_LT(breeder.tally().evaluations, kInTime + 18'000);
  EXPECT_FALSE(population.shelf.entries.empty());
}

/// Cells of colour 1 cast shadows in `ink`, down and to the right.
arc::Task shadows(std::int8_t ink) {
  const arc::Grid input{2, 3, {1, 0, 0, 0, 0, 0}};
  const arc::Grid output{2, 3, {1, 0, ink, ink, 0, 0}};
  return {std::to_string(ink), {{input, output}}, {input}};
}

TEST(Migrants, CarryAFindToAnotherTaskThroughAFact) {
  const std::vector<arc::Task> tasks = {shadows(4), shadows(7)};
  const engine::Battery battery({});
  engine::Engine engine(battery, tasks, {});
  Breeder breeder(engine, {});
  Shelf shelf;
  shelf.demos = 1;
  Population home = breeder.start(0, shelf);
  breeder.visit(home);
  Entry find;
  find.source =
      "def solve(I):\n    x = ofcolor(I, 1)\n"
      "    return fill(I, 4, combine(shift(x, DOWN), shift(x, (0, 2))))\n";
  breeder.plant({&find, 1});
  const Migrant migrant = breeder.emigrant().value_or(Migrant());
  ASSERT_TRUE(migrant.fits);
  breeder.receive({&migrant, 1});

  Population abroad = breeder.start(1, shelf);
  breeder.visit(abroad);
  breeder.welcome();
  const Entry& arrived = abroad.shelf.entries.at(0);
  EXPECT_TRUE(abroad.shelf.fits(arrived));
  EXPECT_NE(arrived.source.find("c_zo(S, p_g)"), std::string::npos);
  EXPECT_EQ(arrived.ancestry.change, "migration");
  EXPECT_EQ(arrived.ancestry.parents, std::vector{program_id(home.shelf.entries[0].source)});
}

TEST_F(Mutants, OfPictureProgramsTakeTheirChoicesFromTheTable) {
  const Program parent{term("overlay(I, halo(foreground(I), NORTH))")};
  variation.set_task(tasks[0]);
  std::set<std::string> inserted;
  std::set<std::int64_t> ways;
  for (int n = 0; n < 4000; ++n) {
    const std::optional<Program> child = variation.tweak(parent);
    if (!child) continue;
    const std::string source = source_of(*child);
    ASSERT_TRUE(read_program(source)) << source;
    if (variation.change() == Change::kInsert) {
      inserted.insert(source);
    } else if (variation.change() == Change::kConstant) {
      ways.insert(calls_of(child->term).at(1).parts()[2].value().number());
    }
  }
  EXPECT_GT(inserted.size(), 100U);
  EXPECT_EQ(ways.size(), static_cast<std::size_t>(ops::Ways::kEnd));
  EXPECT_EQ(*ways.rbegin(), static_cast<int>(ops::Ways::kEnd) - 1);
}

TEST(Litters, BuildOnAFragmentThatIsBeyondTheirOwnReach) {
  const Term part =
      term("nudge(turn_about(nudge(rot180(only(I, 1)), (0, 3)), 2, only(I, 2)), (2, 0))");
  const Term rule = term("overlay(I, tint(halo(_0, STRAIGHT_WAYS), 4))", {part});
  Random random(1);
  Problem problem{std::vector(5, arc::Grid{15, 15, std::vector<std::int8_t>(225)}), {}};
  for (arc::Grid& input : problem.inputs) {
    for (int n = 0; n < 8; ++n) random.among(input.cells) = 1;
    input.cells[15 * (6 + random.below(3)) + 6 + random.below(3)] = 2;
  }
  const std::function<void()> no_tick;
  Budget budget(1'000'000, {}, no_tick);
  const std::vector<arc::Grid> expected = run_term(rule, problem.inputs, budget);
  problem.outputs.assign(expected.begin(), expected.end() - 1);
  engine::SearchKernels kernels(kernels::cpu_search_device(kernels::Isa::kPortable));
  const auto answers = [&](const std::vector<Fragment>& fragments) {
    const Litter litter = vary_by_table(kernels, problem, fragments, 8000, 0, random, {});
    EXPECT_GE(litter.tried.size(), 8000U);
    return std::ranges::count(litter.best, expected, &NearMiss::grids) != 0;
  };
  EXPECT_FALSE(answers({}));
  EXPECT_TRUE(answers({{part, 1}}));
}

}  // namespace
}  // namespace arcbatt::search::evolution
