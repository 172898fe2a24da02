#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "engine/differs.hpp"
#include "engine/trials.hpp"
#include "search/evolution/population.hpp"
#include "search/problem.hpp"

namespace arcbatt::search::evolution {

/// Work that was done. None of it depends on a clock.
struct Tally {
  std::uint64_t programs = 0;  ///< New to their task.
  std::uint64_t evaluations = 0;
};

/// A program that waits to be scored.
struct Child {
  Program program;
  const Strain* parent = nullptr;
  const Member* member = nullptr;  ///< The parent, if that is one of this population.
  const Strain* mate = nullptr;
  std::string_view change{};  ///< Empty if it is the parent itself.
  /// Where it has no tape or leaves the board, the interpreter runs it. It must not read `J`.
  bool may_interpret = false;
  std::uint32_t calls = count_calls(program.term);
  std::vector<arc::Grid> grids{};  ///< Its results, if they are known. It then needs no run.
};

/// Scores programs on one task at a time, and hands the good ones to its population.
///
/// One batch runs each child on a single demo, its probe. The few that do better there than their
/// parent go on to a second batch, of all the task's grids.
class Scorer {
 public:
  /// `differs` may be null.
  Scorer(engine::Engine& engine, Typer& typer, const lang::Limits& budget, engine::Differs* differs,
         std::uint64_t seed);

  /// The population must outlive its turn. Once `is_late`, the children that wait are dropped.
  void set_population(Population& population, const arc::Task& task, std::function<bool()> is_late);
  void score(std::span<const Child> children);

  /// Adds work that was done for the population elsewhere.
  void count(const Tally& work);
  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const Tally& tally() const { return tally_; }

 private:
  using Result = engine::Trials::Result;

  void lay_out_members();
  void run_probes(std::span<const Child> children);
  void run_finalists(std::span<const Child* const> finalists);
  void interpret(const Child& child);
  void take_grids(const Child& child);
  bool deserves_more(const Child& child, std::uint32_t demo, const Member::Outcome& outcome);
  /// `grids_` holds the grids of a child that `is_interpreted`; the others' are in the trials.
  void consider(const Child& child, std::span<const Result> results, std::size_t first_trial,
                bool is_interpreted);
  void keep(const Child& child, Member member, bool is_interpreted,
            std::vector<DifferScore> scores);
  void offer_answers(const Member& member, const std::string& source);

  std::span<const Result> run(bool keeps_grids);
  int mark_of(std::uint32_t demo, const Result& result, const arc::Grid& grid);
  [[nodiscard]] std::size_t place_of(const Member& member) const;
  [[nodiscard]] static const Given* given_of(const Child& child);
  [[nodiscard]] static Fitness size_up(const Child& child);

  Typer& typer_;
  lang::Limits budget_;
  std::uint32_t tick_limit_;
  engine::Differs* differs_;
  std::uint64_t seed_;
  engine::Statistics& statistics_;
  engine::Trials trials_;
  Tally tally_;

  Population* population_ = nullptr;
  const arc::Task* task_ = nullptr;
  std::function<bool()> is_late_;
  Problem problem_;
  std::uint32_t smallest_demo_ = 0;

  // Of the children in hand.
  std::vector<std::uint32_t> probes_;  ///< By member.
  std::vector<engine::Trials::Trial> batch_;
  std::vector<const Child*> owners_;
  std::vector<const Child*> finalists_;
  std::vector<const Child*> left_over_;
  std::vector<arc::Grid> grids_;
  std::uint32_t interpreted_ticks_ = 0;  ///< The most for one of `grids_`.
  std::vector<std::uint16_t> scores_;    ///< By differ.
  std::vector<Member> newcomers_;
  std::vector<Entry> entries_;
};

}  // namespace arcbatt::search::evolution
