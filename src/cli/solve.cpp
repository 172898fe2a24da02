#include <algorithm>

#include "arc/input_error.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/progress_bar.hpp"
#include "cli/session.hpp"
#include "io/solve_report.hpp"

namespace arcbatt::cli {
namespace {

constexpr double kSecondsBetweenSaves = 10;

cluster::SolveOptions solve_options(const SolveArguments& arguments) {
  cluster::SolveOptions options;
  search::TaskLimits& limits = options.limits = arguments.limits;
  if (std::min({arguments.seconds, limits.seconds, limits.evaluations}) == search::kNoLimit) {
    limits.evaluations = SolveArguments::kDefaultEvaluations;
  }
  options.search.stages = arguments.stages;
  // The rest is for the tasks, the engine and the program itself.
  options.search.memory = arguments.memory / 10 * 7;
  options.search.seed = arguments.selection.seed;
  return options;
}

cluster::journal::Heading heading_of(const SolveArguments& arguments) {
  const search::TaskLimits limits = solve_options(arguments).limits;
  std::string without;
  for (int n = 0; n < static_cast<int>(search::Stage::kEnd); ++n) {
    const auto stage = static_cast<search::Stage>(n);
    if (arguments.stages.has(stage)) continue;
    without.append(without.empty() ? "" : ",").append(search::stage_name(stage));
  }
  cluster::journal::Heading heading;
  heading.command = cluster::journal::Command::kSolve;
  heading.settings = {{"--time", setting_text(arguments.seconds)},
                      {"--task-time", setting_text(limits.seconds)},
                      {"--evaluations", setting_text(limits.evaluations)},
                      {"--memory", std::to_string(arguments.memory)},
                      {"--without", without.empty() ? "not given" : without}};
  return heading;
}

/// Rank 0's side of a job: it keeps the time, and the output files up to date.
class Keeper {
 public:
  Keeper(const Context& context, const SolveArguments& arguments, Session& session,
         io::SolveResult& result)
      : context_(context),
        arguments_(arguments),
        session_(session),
        inputs_(session.inputs()),
        result_(result),
        next_save_(session.seconds() + kSecondsBetweenSaves) {}

  [[nodiscard]] cluster::Overseer overseer() {
    return {[this] { return seconds_left(); },
            [this](std::size_t round, std::size_t done, std::size_t total) {
              if (!bar_) bar_.emplace("tasks of round " + std::to_string(round));
              bar_->show(done, total);
            },
            [this] { tick(); },
            [this] {
              bar_.reset();
              save_meanwhile();
            }};
  }

  void finish() {
    bar_.reset();
    const double worked = session_.seconds();
    const io::SolveSummary summary = io::summarise(inputs_.set, result_);
    const io::Provenance provenance = session_.provenance();
    if (!provenance.course.is_finished && !result_.rounds.empty()) note_standing(summary);
    const io::Solve solve{inputs_.set, result_, summary, provenance};
    session_.write_at_end(solve, worked);
    const double total = session_.seconds();
    session_.report((arguments_.json ? io::solve_json : io::solve_text)(
        solve, {total - worked, total}, arguments_.detail));
    session_.close();
  }

 private:
  [[nodiscard]] double seconds_left() const {
    if (arguments_.seconds == search::kNoLimit) return search::kNoLimit;
    // The launcher's own start and end are not on our clock, and a long search has much to free.
    const double unseen = context_.world.size() > 1 ? 0.2 : 0.02;
    const double closing = unseen + 2 * save_seconds_ + std::min(0.003 * arguments_.seconds, 10.0);
    return arguments_.seconds - std::min(closing, arguments_.seconds / 2) - session_.seconds();
  }

  void tick() {
    if (result_.rounds.empty() || context_.world.is_stopping()) return;
    if (session_.seconds() >= next_save_) save_meanwhile();
  }

  void note_standing(const io::SolveSummary& summary) {
    io::RoundReport& round = result_.rounds.back();
    round.seconds = session_.seconds();
    round.fitted = summary.fitted;
    round.score = summary.board.score;
  }

  /// A full disk now need not end the job: there may be room at its end.
  void save_meanwhile() {
    const double began = session_.seconds();
    const io::SolveSummary summary = io::summarise(inputs_.set, result_);
    note_standing(summary);
    if (context_.world.is_stopping()) return;
    const bool had_failed = std::exchange(has_failed_, false);
    try {
      session_.write_meanwhile(io::Solve{inputs_.set, result_, summary, session_.provenance()},
                               began);
    } catch (const arc::InputError& error) {
      if (!had_failed) warn(error.what());
      has_failed_ = true;
    }
    save_seconds_ = session_.seconds() - began;
    next_save_ = began + std::max(kSecondsBetweenSaves, 100 * save_seconds_);
  }

  const Context& context_;
  const SolveArguments& arguments_;
  Session& session_;
  const Inputs& inputs_;
  io::SolveResult& result_;
  std::optional<ProgressBar> bar_;
  double save_seconds_ = 0;
  double next_save_;
  bool has_failed_ = false;
};

}  // namespace

int execute(const Context& context, const SolveArguments& arguments) {
  Session session(context, arguments, {arguments.output, arguments.submission, arguments.programs});
  io::SolveResult result;
  std::optional<Keeper> keeper;
  context.world.on_root([&] {
    warn_of_unsearchable(session.inputs().set.tasks);
    session.open_journal(heading_of(arguments));
    keeper.emplace(context, arguments, session, result);
  });
  if (session.has_work_left()) {
    cluster::solve_job(context.world, session.job(), options_of(arguments),
                       solve_options(arguments), keeper ? keeper->overseer() : cluster::Overseer(),
                       result);
  } else if (keeper) {
    result = std::move(session.journal().earlier()->solve);
  }
  context.world.on_root([&] { keeper->finish(); });
  return session.status();
}

}  // namespace arcbatt::cli
