#include "cluster/journal/contents.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "arc/input_error.hpp"
#include "cluster/journal/checks.hpp"
#include "cluster/totals.hpp"
#include "dsl/primitives.hpp"
#include "engine/differs.hpp"

namespace arcbatt::cluster::journal {
namespace {

void prepare_run(const Heading& heading, io::RunResult& result) {
  result.solvers = battery_of(heading).solvers();
  result.totals.resize(result.solvers.size());
  if (!heading.differs.empty()) result.differs = engine::Differs(heading.differs, {}).names();
  result.records.resize(heading.set.tasks.size());
  result.finished.resize(result.records.size());
  for (std::uint32_t task = 0; task < result.records.size(); ++task) {
    result.records[task].task = task;
  }
}

/// This build's number for each name. A name that it lacks gets that of no primitive.
std::vector<std::uint16_t> present_numbers(const std::vector<std::string>& names) {
  std::unordered_map<std::string_view, std::uint16_t> present;
  for (std::size_t n = 0; n < dsl::primitives().size(); ++n) {
    present.emplace(dsl::primitives()[n].name, n);
  }
  std::vector<std::uint16_t> numbers(names.size());
  for (std::size_t n = 0; n < names.size(); ++n) numbers[n] = present[names[n]];
  return numbers;
}

class Fold {
 public:
  explicit Fold(Contents& contents)
      : all_(contents),
        set_(contents.heading.set),
        numbers_(present_numbers(contents.heading.primitives)) {}

  void add(const Frame& frame) {
    check_seconds(frame.seconds);
    require(is_in_place(frame.kind), "an order of frames");
    if (frame.kind == Kind::kBegun) all_.earlier_seconds = all_.seconds;
    all_.seconds = frame.seconds;
    switch (frame.kind) {
      case Kind::kBegun: return begin();
      case Kind::kClock: return;
      case Kind::kDealt: return deal(unpack_stored<Deal>(frame.payload));
      case Kind::kCleared: return all_.crashes.clear();
      case Kind::kAttempts: return add_attempts(frame);
      case Kind::kFindings: return add_findings(frame);
      case Kind::kRound: return end_round(unpack_stored<io::RoundReport>(frame.payload));
      case Kind::kPlot: return plots_.push_back(frame);
      case Kind::kCheckpoint: return add_checkpoint(unpack_stored<Checkpoint>(frame.payload));
      case Kind::kEnded: return end(unpack_stored<Ending>(frame.payload));
      case Kind::kDelivered: all_.is_delivered = true; return;
      case Kind::kHeading: break;
    }
    require(false, "a kind of frame");
  }

 private:
  [[nodiscard]] bool is_in_place(Kind kind) const {
    switch (kind) {
      case Kind::kDelivered: return !all_.is_running;
      // A job of `evolve` that was stopped writes its checkpoint last, and may fail in that.
      case Kind::kPlot:
      case Kind::kCheckpoint:
      case Kind::kEnded:
      case Kind::kBegun: return !all_.is_finished;
      default: return all_.is_running;
    }
  }

  void expect(Command command) {
    require(all_.heading.command == command, "a kind of frame");
    all_.has_work = true;
  }

  void begin() {
    if (std::exchange(all_.is_running, true)) all_.crashes.crash();
    ++all_.runs;
    all_.is_delivered = false;
    plots_.clear();
  }

  void deal(const Deal& deal) {
    for (const std::uint32_t task : deal.tasks)
      require(task < set_.tasks.size(), "a task's number");
    all_.crashes.deal(deal.round, deal.tasks, deal.is_alone);
  }

  void mark_done(std::uint64_t round, std::uint32_t task) {
    require(!all_.done[task], "a second record of a unit");
    all_.done[task] = true;
    all_.crashes.finish(round, task);
  }

  void add_attempts(const Frame& frame) {
    expect(Command::kRun);
    for (engine::TaskRecord& record :
         unpack_stored<std::vector<engine::TaskRecord>>(frame.payload)) {
      for (engine::AttemptRecord& attempt : record.attempts) {
        require(attempt.fault.primitive < numbers_.size(), "a primitive's number");
        attempt.fault.primitive = numbers_[attempt.fault.primitive];
      }
      check(record, set_, all_.run);
      const std::uint32_t task = record.task;
      mark_done(0, task);
      count_attempts({&record, 1}, all_.run.totals);
      all_.run.finished[task] = frame.seconds;
      all_.run.records[task] = std::move(record);
    }
  }

  void add_findings(const Frame& frame) {
    expect(Command::kSolve);
    for (search::Record& record : unpack_stored<std::vector<search::Record>>(frame.payload)) {
      check(record, set_);
      require(record.round == all_.rounds_ended, "a round's number");
      mark_done(record.round, record.task);
      all_.solve.rounds.resize(all_.rounds_ended + 1);
      all_.solve.rounds.back().seconds = frame.seconds;
      all_.solve.add(std::move(record));
    }
  }

  void end_round(const io::RoundReport& round) {
    expect(Command::kSolve);
    check(round);
    all_.solve.rounds.resize(++all_.rounds_ended);
    all_.solve.rounds.back() = round;
    all_.done.assign(all_.done.size(), false);
  }

  void add_checkpoint(Checkpoint checkpoint) {
    expect(Command::kEvolve);
    check(checkpoint.result, set_);
    require(checkpoint.plots == plots_.size(), "a count of populations");
    all_.plots.clear();
    std::vector<bool> has_plot(set_.tasks.size());
    for (const Frame& frame : std::exchange(plots_, {})) {
      const std::uint32_t task =
          all_.plots.emplace_back(unpack_stored<StoredPlot>(frame.payload)).task;
      require(task < has_plot.size() && !has_plot[task], "a task's number");
      has_plot[task] = true;
    }
    all_.evolve = std::move(checkpoint.result);
    all_.farm = std::move(checkpoint.farm);
  }

  void end(const Ending& ending) {
    check(ending.effort);
    require(!ending.is_finished || !ending.effort.ranks.empty(), "a count of ranks");
    all_.is_running = false;
    all_.is_finished = ending.is_finished;
    all_.crashes.clear();
    if (ending.effort.ranks.empty()) return;
    all_.run.effort = all_.solve.effort = all_.evolve.found.effort = ending.effort;
  }

  Contents& all_;
  const io::TaskSet& set_;
  std::vector<std::uint16_t> numbers_;
  std::vector<Frame> plots_;  ///< Of the checkpoint that is still to come.
};

}  // namespace

std::string name_of(Command command) {
  constexpr std::array kNames{"run", "solve", "evolve"};
  return kNames.at(static_cast<std::size_t>(command));
}

std::vector<std::string> present_primitives() {
  std::vector<std::string> names(dsl::primitives().size());
  for (std::size_t n = 0; n < names.size(); ++n) names[n] = dsl::primitives()[n].name;
  return names;
}

engine::Battery battery_of(const Heading& heading) {
  engine::Battery battery(heading.solvers);
  if (heading.kept) {
    const std::vector<std::size_t>& kept = *heading.kept;
    require(std::ranges::adjacent_find(kept, std::greater_equal()) == kept.end() &&
                (kept.empty() || kept.back() < battery.solvers().size()),
            "a sample of solvers");
    battery.keep(kept);
  }
  require(!battery.solvers().empty(), "a count of solvers");
  return battery;
}

Contents contents_of(Heading heading) {
  check(heading);
  Contents contents;
  const std::size_t tasks = heading.set.tasks.size();
  contents.done.resize(tasks);
  if (heading.command == Command::kSolve) contents.solve.tasks.resize(tasks);
  if (heading.command == Command::kEvolve) {
    contents.evolve.shelves = heading.shelves;
    contents.evolve.found.tasks.resize(tasks);
  }
  if (heading.command == Command::kRun) prepare_run(heading, contents.run);
  contents.heading = std::move(heading);
  return contents;
}

Contents contents_of(std::span<const Frame> frames) {
  if (frames.empty()) throw arc::InputError("the journal's heading is cut short or damaged");
  require(frames[0].kind == Kind::kHeading, "an order of frames");
  Contents contents = contents_of(unpack_stored<Heading>(frames[0].payload));
  Fold fold(contents);
  for (const Frame& frame : frames.subspan(1)) fold.add(frame);
  return contents;
}

Heading heading_of(std::span<const std::byte> file) {
  const std::vector<Frame> first = frames_of(file, 1).whole;
  require(!first.empty(), "a heading");
  auto heading = unpack_stored<Heading>(first[0].payload);
  check(heading);
  return heading;
}

Contents read_journal(std::span<const std::byte> file) {
  return contents_of(frames_of(file).whole);
}

}  // namespace arcbatt::cluster::journal
