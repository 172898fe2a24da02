// Searches tasks, and prints what fit.py trains the models on, as lines of tab-separated fields:
//
//   task, ID, real or made            a new task
//   round, budget                     a new round of it
//   visit, budget, features, finders  a problem that was searched, and what came of it
//   program, bits, expression         the shortest right one that was enumerated or composed there
//   fragment, bits, sorts, expression two steps that follow each other in that program
//   judged, features, answers         a candidate. Its answers are hashes, and 1 where right
//
// Usage: record EVALUATIONS MADE STRIDE TASKS. It takes the first of every STRIDE tasks by ID, and
// makes MADE further tasks from each right program. It uses neither model, so training again
// gives the same weights.

#include <array>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "base/random.hpp"
#include "engine/battery.hpp"
#include "io/task_set.hpp"
#include "search/battery_stage.hpp"
#include "search/candidate_sink.hpp"
#include "search/confidence.hpp"
#include "search/enumeration/steps.hpp"
#include "search/observer.hpp"
#include "search/pairs.hpp"

namespace arcbatt::search {
namespace {

/// Every task has these, and those that are still in doubt have one of the whole budget.
constexpr std::array<std::uint64_t, 2> kEarlyRounds = {5000, 25'000};
constexpr std::uint64_t kMadeTaskBudget = 40'000;
/// Published tasks have wrong demos, but too few to learn from.
constexpr std::uint32_t kSlipPercent = 12;

struct Program {
  Term term;
  double bits = 0;
};

void keep_shorter(std::optional<Program>& kept, const Program& program) {
  if (!kept || program.bits < kept->bits) kept = program;
}

void print_features(const learn::Features& features) {
  for (const int feature : features) std::cout << feature << ' ';
}

/// The step that `call` applies to its first argument, if it reads nothing else and keeps its
/// shape.
const BoardStep* step_of(const Term& call) {
  if (call.form() != Term::Form::kCall) return nullptr;
  std::vector<Term> arguments(call.parts().begin() + 1, call.parts().end());
  arguments[0] = Term();
  const auto step =
      std::ranges::find(board_steps(), Term::call(call.parts()[0], arguments), &BoardStep::term);
  const bool is_plain = step != board_steps().end() && step->colour < 0 && !step->is_learned &&
                        step->gives != ops::Step::kPiece;
  return is_plain ? &*step : nullptr;
}

void print_fragments(const Term& term) {
  for (const Term& part : term.parts()) print_fragments(part);
  const BoardStep* const second = step_of(term);
  const BoardStep* const first = second != nullptr ? step_of(term.parts()[1]) : nullptr;
  if (first == nullptr || second->gives != ops::Step::kLayer) return;
  std::cout << "fragment\t" << first->bits + second->bits << '\t';
  for (int sort = 0; sort < static_cast<int>(Sort::kEnd); ++sort) {
    if ((first->takes >> sort & 1) != 0) std::cout << kSortLetters[sort];
  }
  std::cout << '\t' << second->term.on(first->term).text() << '\n';
}

class Recorder final : public Observer {
 public:
  explicit Recorder(const arc::Solution& solution) : solution_(solution) {}

  void enter(const learn::Features& features, std::uint64_t budget) override {
    if (visits_.empty()) shortest_ = kNone;
    visits_.push_back({features, budget, shortest_});
  }

  void leave() override {
    Visit visit = std::move(visits_.back());
    visits_.pop_back();
    const bool has_gained = shortest_ < visit.shortest_before - kLeastGain;
    // A part is worth something only if it leads to a gain later on.
    for (const Visit& part : visit.parts)
      print(part, shortest_ < part.shortest_before - kLeastGain);
    if (visit.is_part) {
      visits_.back().parts.push_back(std::move(visit));
    } else {
      print(visit, has_gained);
    }
  }

  void found(Finder finder, const Term& term, const Term& whole,
             const Candidate& candidate) override {
    if (!candidate.fits() || !std::ranges::equal(candidate.answers, solution_)) return;
    keep_shorter(best_, {whole, candidate.bits});
    shortest_ = std::min<double>(shortest_, candidate.bits);
    visits_.back().finders |= 1U << static_cast<int>(finder);
    if (finder == Finder::enumeration || finder == Finder::composition)
      keep_shorter(visits_.back().built, {term, candidate.bits});
  }

  void found_part(std::uint32_t finders) override {
    visits_.back().is_part = true;
    visits_.back().finders = finders;
  }

  void judged(const learn::Features& features, const Candidate& candidate) override {
    std::cout << "judged\t";
    print_features(features);
    std::cout << '\t';
    for (std::size_t n = 0; n < solution_.size(); ++n) {
      const arc::Grid& answer = candidate.answers[n];
      std::cout << (answer == solution_[n] ? 1
                    : answer.cells.empty() ? 0
                                           : hash_of(answer.cells) | 2)
                << ' ';
    }
    std::cout << '\n';
  }

  /// The shortest program that was right.
  [[nodiscard]] const std::optional<Program>& best() const { return best_; }

 private:
  static constexpr double kNone = 1e9;
  /// In bits. To find a right program again is no gain.
  static constexpr double kLeastGain = 4;

  struct Visit {
    learn::Features features;
    std::uint64_t budget = 0;
    double shortest_before = kNone;
    std::uint32_t finders = 0;
    bool is_part = false;
    std::optional<Program> built{};
    std::vector<Visit> parts{};
  };

  static void print(const Visit& visit, bool has_gained) {
    std::cout << "visit\t" << visit.budget << '\t';
    print_features(visit.features);
    std::cout << '\t' << (has_gained ? "gain" : visit.shortest_before < kNone ? "needless" : "");
    for (std::size_t n = 0; n < kFinderNames.size(); ++n) {
      if ((visit.finders >> n & 1) != 0) std::cout << ' ' << kFinderNames.at(n);
    }
    std::cout << '\n';
    if (!visit.built) return;
    std::cout << "program\t" << visit.built->bits << '\t' << visit.built->term.text() << '\n';
    print_fragments(visit.built->term);
  }

  const arc::Solution& solution_;
  std::vector<Visit> visits_;
  std::optional<Program> best_;
  double shortest_ = kNone;  ///< The bits of the shortest right program of this round.
};

struct Example {
  arc::Task task;
  arc::Solution solution;
};

class Recording {
 public:
  Recording() {
    for (const Stage stage : {Stage::kGuide, Stage::kRanking}) stages_.remove(stage);
  }

  std::optional<Program> record(const Example& example, std::string_view kind,
                                std::uint64_t budget) {
    std::cout << "task\t" << hash_of(example.task.id) << '\t' << kind << '\n';
    engine::Options options;
    options.device = engine::DeviceChoice::kCpu;
    engine::Engine engine(battery_, {&example.task, 1}, options);
    Recorder recorder(example.solution);
    Record first;
    BatteryStage(engine, sources_, stages_).run({&first, 1}, {});
    Unit unit{.earlier = first.findings.candidates};
    const Problem problem = problem_of(example.task);
    if (!problem.is_searchable()) return {};
    std::cout << "round\t0\n";
    static_cast<void>(Shortlist(problem, unit.earlier, stages_, &recorder).ranked(0, uncounted_));
    Searcher searcher(engine, {.stages = stages_, .tick = {}, .observer = &recorder});
    const auto search = [&](std::uint64_t evaluations) {
      std::cout << "round\t" << evaluations << '\n';
      ++unit.round;
      unit.evaluations = evaluations;
      unit.earlier = searcher.search(unit).candidates;
    };
    for (const std::uint64_t evaluations : kEarlyRounds) search(evaluations);
    const auto last =
        static_cast<std::uint64_t>(need_of_search(unit.earlier) * static_cast<double>(budget));
    if (last >= 2 * unit.evaluations) search(last);
    return recorder.best();
  }

  /// The task that a program makes of another's inputs, unless it is trivial.
  std::optional<Example> make(const Program& program, const arc::Task& source) {
    const std::vector<arc::Grid> inputs = problem_of(source).inputs;
    const std::vector<arc::Grid> outputs = run_term(program.term, inputs, uncounted_);
    Example made;
    for (std::size_t n = 0; n < inputs.size(); ++n) {
      if (!is_searchable(outputs[n]) || outputs[n] == inputs[n] || outputs[n].cells.size() > 900 ||
          ops::Census(outputs[n]).colours() < 2 || (n > 0 && outputs[n] == outputs[0])) {
        return {};
      }
      if (n < source.demos.size()) {
        made.task.demos.push_back({inputs[n], outputs[n]});
      } else {
        made.task.test_inputs.push_back(inputs[n]);
        made.solution.emplace_back(outputs[n]);
      }
    }
    return made;
  }

 private:
  Stages stages_;
  std::array<engine::SourceFile, 1> sources_ = {engine::embedded_battery()};
  engine::Battery battery_{sources_};
  std::function<void()> no_tick_;
  Budget uncounted_{0, {}, no_tick_};
};

Example with_slip(Example example, Random& random) {
  arc::Grid& output = random.among(example.task.demos).output;
  std::int8_t& cell = random.among(output.cells);
  const std::int8_t other = random.among(output.cells);
  cell = other != cell ? other : static_cast<std::int8_t>((cell + 1 + random.below(9)) % 10);
  return example;
}

void record_all(const std::vector<std::string>& words) {
  const std::uint64_t budget = std::stoull(words.at(0));
  const int tasks_to_make = std::stoi(words.at(1));
  const std::size_t stride = std::max<std::size_t>(std::stoul(words.at(2)), 1);
  io::TaskSet set = io::load_tasks({{words.at(3)}, {}, {}});
  for (std::size_t n = 1; n * stride < set.tasks.size(); ++n) {
    set.tasks[n] = arc::Task(set.tasks[n * stride]);
    set.solutions[n] = arc::Solution(set.solutions[n * stride]);
  }
  set.tasks.resize((set.tasks.size() + stride - 1) / stride);
  Recording recording;
  Random random;
  for (std::size_t n = 0; n < set.tasks.size(); ++n) {
    const Example example{set.tasks[n], set.solutions[n]};
    if (example.solution.empty() || !example.solution[0]) continue;
    const std::optional<Program> program = recording.record(example, "real", budget);
    if (!program) continue;
    if (random.chance(kSlipPercent))
      recording.record(with_slip(example, random), "made", kMadeTaskBudget);
    for (int made = 0, tries = 0; made < tasks_to_make && tries < 10; ++tries) {
      auto other = recording.make(*program, random.among(set.tasks));
      if (!other || other->solution.empty()) continue;
      other->task.id = example.task.id;
      recording.record(*other, "made", kMadeTaskBudget);
      ++made;
    }
  }
}

}  // namespace
}  // namespace arcbatt::search

int main(int count, char** words) try {
  std::ios::sync_with_stdio(false);
  arcbatt::search::record_all({words + 1, words + count});
  return 0;
} catch (const std::exception& error) {
  std::cerr << "record: " << error.what() << '\n';
  return 1;
}
