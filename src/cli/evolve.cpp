#include <algorithm>
#include <utility>

#include "arc/input_error.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/interruption.hpp"
#include "cli/progress_bar.hpp"
#include "cli/session.hpp"
#include "io/library_store.hpp"
#include "io/text.hpp"

namespace arcbatt::cli {
namespace {

constexpr double kSecondsBetweenSaves = 10;

/// A job without a budget, for which a signal is the one way to end.
bool is_endless(const EvolveArguments& arguments) {
  constexpr std::uint64_t kUnlimited = cluster::EvolveOptions::kUnlimited;
  return arguments.seconds == search::kNoLimit && arguments.generations == kUnlimited &&
         arguments.evaluations == kUnlimited;
}

cluster::journal::Settings settings_of(const EvolveArguments& arguments) {
  const auto text = [](std::uint64_t count) {
    return count == cluster::EvolveOptions::kUnlimited ? "not given" : std::to_string(count);
  };
  return {{"--time", setting_text(arguments.seconds)},
          {"--generations", text(arguments.generations)},
          {"--evaluations", text(arguments.evaluations)}};
}

/// Rank 0's side of a job: it keeps the time, and the library and the output files up to date.
class Librarian {
 public:
  Librarian(const EvolveArguments& arguments, Session& session, io::EvolveResult& result)
      : arguments_(arguments),
        session_(session),
        inputs_(session.inputs()),
        result_(result),
        library_(arguments.library) {}

  /// Puts the tasks' shelves in the result, and returns the best of each shelf that has a fit. For
  /// a job that is resumed, these are as they were at its start.
  std::vector<search::Entry> take_stock() {
    const std::vector<search::Shelf> stored = library_.read();
    cluster::journal::Heading heading;
    heading.command = cluster::journal::Command::kEvolve;
    heading.settings = settings_of(arguments_);
    heading.shelves = io::shelves_for(inputs_.set.tasks, stored);
    for (const search::Shelf& shelf : stored) {
      if (shelf.entries.empty() || !shelf.fits(shelf.entries[0])) continue;
      heading.finds.push_back(shelf.entries[0]);
    }
    session_.open_journal(std::move(heading));
    next_save_ = session_.seconds() + kSecondsBetweenSaves;
    result_.shelves = session_.journal().heading().shelves;
    if (const cluster::journal::Contents* const earlier = session_.journal().earlier()) {
      at_resumption_ = io::shelves_for(inputs_.set.tasks, stored);
      for (std::uint32_t task = 0; task < at_resumption_.size(); ++task) {
        const search::Shelf& shelf = earlier->evolve.shelves[task];
        if (shelf != result_.shelves[task]) store(task, shelf);
      }
    }
    return session_.journal().heading().finds;
  }

  [[nodiscard]] double seconds_left() const { return arguments_.seconds - session_.seconds(); }

  void end_round(std::span<const std::uint32_t> changed) {
    for (const std::uint32_t task : changed) store(task, result_.shelves[task]);
    const io::SolveSummary summary = io::summarise(inputs_.set, result_.found);
    io::ExchangeReport& round = result_.rounds.back();
    round.seconds = session_.seconds();
    round.fitted = summary.fitted;
    round.score = summary.board.score;
    const double rate = static_cast<double>(summary.evaluations) / round.seconds;
    if (!bar_) bar_.emplace("tasks fitted");
    bar_->show(summary.fitted, inputs_.set.tasks.size(),
               ", generation " + std::to_string(round.generation) + ", " +
                   io::with_commas(static_cast<std::uint64_t>(rate)) + " evaluations a second ");
    if (round.seconds >= next_save_) save_meanwhile();
  }

  void finish() {
    bar_.reset();
    const double worked = session_.seconds();
    const io::SolveSummary summary = io::summarise(inputs_.set, result_);
    const io::Provenance provenance = session_.provenance();
    const io::Evolve evolve{inputs_.set, result_, summary, provenance};
    session_.write_at_end(evolve, worked);
    const double total = session_.seconds();
    session_.report((arguments_.json ? io::evolve_json : io::evolve_text)(
        evolve, {total - worked, total}, arguments_.detail));
  }

 private:
  /// The library may be ahead of the journal, or others may have added to it between the runs.
  void store(std::uint32_t task, search::Shelf shelf) {
    if (!at_resumption_.empty()) shelf.add(at_resumption_[task].entries);
    library_.replace(shelf);
  }

  /// A full disk now need not end the job: there may be room at its end.
  void save_meanwhile() {
    const double began = session_.seconds();
    const bool had_failed = std::exchange(has_failed_, false);
    try {
      session_.write_meanwhile(io::Evolve{inputs_.set, result_, io::summarise(inputs_.set, result_),
                                          session_.provenance()},
                               began);
    } catch (const arc::InputError& error) {
      if (!had_failed) warn(error.what());
      has_failed_ = true;
    }
    next_save_ = began + std::max(kSecondsBetweenSaves, 100 * (session_.seconds() - began));
  }

  const EvolveArguments& arguments_;
  Session& session_;
  const Inputs& inputs_;
  io::EvolveResult& result_;
  io::LibraryWriter library_;
  std::vector<search::Shelf> at_resumption_;
  std::optional<ProgressBar> bar_;
  double next_save_ = 0;
  bool has_failed_ = false;
};

}  // namespace

int execute(const Context& context, const EvolveArguments& arguments) {
  Session session(context, arguments, {arguments.output, arguments.submission}, arguments.library);
  io::EvolveResult result;
  std::optional<Librarian> librarian;
  std::vector<search::Entry> finds;
  context.world.on_root(
      [&] { finds = librarian.emplace(arguments, session, result).take_stock(); });
  const cluster::Warden warden{
      [&] { return librarian->seconds_left(); },
      [&](std::span<const std::uint32_t> changed) { librarian->end_round(changed); },
      [&] { librarian->finish(); }};
  if (session.has_work_left()) {
    cluster::evolve_job(context.world, session.job(), options_of(arguments),
                        {arguments.generations, arguments.evaluations, arguments.selection.seed},
                        std::move(finds), warden, result);
  } else {
    context.world.on_root([&] {
      result = std::move(session.journal().earlier()->evolve);
      librarian->finish();
    });
  }
  context.world.on_root([&] { session.close(is_endless(arguments)); });
  if (!is_endless(arguments)) return session.status();
  if (has_stop_signal()) obey_stop_signal();
  return 0;
}

}  // namespace arcbatt::cli
