#include "jobs/journal/replay.hpp"

#include <deque>
#include <unordered_map>
#include <utility>

#include "base/input_error.hpp"
#include "io/results/packed_attempts.hpp"
#include "jobs/journal/checks.hpp"
#include "jobs/journal/payloads.hpp"
#include "jobs/journal/upgrade.hpp"
#include "jobs/totals.hpp"
#include "lang/primitives.hpp"

namespace arcbatt::jobs::journal {
namespace {

/// This build's number for each name. A name that it lacks gets that of no primitive.
std::vector<std::uint16_t> present_numbers(const std::vector<std::string>& names) {
  std::unordered_map<std::string_view, std::uint16_t> present;
  for (std::size_t n = 0; n < lang::primitives().size(); ++n) {
    present.emplace(lang::primitives()[n].name, n);
  }
  std::vector<std::uint16_t> numbers(names.size());
  for (std::size_t n = 0; n < names.size(); ++n) numbers[n] = present[names[n]];
  return numbers;
}

/// Checks each frame, and does to the state what the job did when it wrote that frame.
class Replay {
 public:
  Replay(JobState& state, std::span<const std::byte> file)
      : state_(state), set_(state.job.set), file_(file) {}

  void add(const Frame& frame) {
    check_seconds(frame.seconds);
    require(is_in_place(frame.kind), "an order of frames");
    if (frame.kind == Kind::kBegun) begin(decode<Beginning>(frame.payload));
    state_.seconds = frame.seconds;
    switch (frame.kind) {
      case Kind::kBegun:
      case Kind::kClock: return;
      case Kind::kDealt: return deal(decode<DealtUnits>(frame.payload));
      case Kind::kCleared: return state_.crashes.clear();
      case Kind::kCrashed: return state_.crashes.blame();
      case Kind::kAttempts: return add_attempts(decode<Attempts>(frame.payload));
      case Kind::kPacked: return packed_.push_back(frame.payload);
      case Kind::kFindings: return add_findings(decode<Findings>(frame.payload));
      case Kind::kRound: return end_round(decode<io::RoundReport>(frame.payload));
      case Kind::kIsland: return islands_.push_back(frame);
      case Kind::kCheckpoint: return add_checkpoint(decode<Checkpoint>(frame.payload));
      case Kind::kEnded: return end(decode<Ending>(frame.payload));
      case Kind::kDelivered: state_.is_delivered = true; return;
      case Kind::kHeading: break;
    }
    require(false, "a kind of frame");
  }

 private:
  [[nodiscard]] bool is_in_place(Kind kind) const {
    switch (kind) {
      case Kind::kDelivered: return !state_.is_running;
      // A job of `evolve` that was stopped writes its checkpoint last, and may fail in that.
      case Kind::kIsland:
      case Kind::kCheckpoint:
      case Kind::kEnded:
      case Kind::kBegun: return !state_.is_finished;
      default: return state_.is_running;
    }
  }

  void expect(Command command) const { require(state_.job.command == command, "a kind of frame"); }

  void begin(const Beginning& beginning) {
    state_.begin_run();
    numbers_ = present_numbers(beginning.primitives);
    islands_.clear();
    packed_.clear();
  }

  void deal(const DealtUnits& deal) {
    for (const std::uint32_t task : deal.tasks)
      require(task < set_.tasks.size(), "a task's number");
    state_.crashes.deal(deal);
  }

  void add_attempts(Attempts records) {
    expect(Command::kRun);
    for (engine::TaskRecord& record : records) {
      for (engine::AttemptRecord& attempt : record.attempts) {
        require(attempt.fault.primitive < numbers_.size(), "a primitive's number");
        attempt.fault.primitive = numbers_[attempt.fault.primitive];
      }
      std::span<const std::byte> packed;
      if (!record.packed.empty()) {
        require(!packed_.empty() && packed_.front().size() == record.packed[0].size, "a size");
        packed = packed_.front();
        packed_.pop_front();
        io::unpack_attempts(packed, record);
      }
      check(record, set_, state_.run);
      require(!state_.done[record.task] &&
                  record.first_solver == state_.run.records[record.task].counts().attempts,
              "a second record of a unit");
      count_attempts({&record, 1}, state_.run.totals);
      if (!record.packed.empty()) {
        io::reduce_attempts(record, state_.run.solvers);
        record.packed[0].offset = packed.data() - file_.data();
        record.packed[0].size = packed.size();
      }
      state_.add(std::move(record), state_.seconds);
    }
  }

  void add_findings(Findings records) {
    expect(Command::kSolve);
    for (search::Record& record : records) {
      check(record, set_);
      require(record.round >= state_.rounds_ended && record.round <= state_.solve.rounds.size(),
              "a round's number");
      require(state_.solve.tasks[record.task].expects(record), "a second record of a unit");
      state_.add(std::move(record));
    }
  }

  void end_round(const io::RoundReport& round) {
    expect(Command::kSolve);
    check(round);
    state_.end_round(round);
  }

  void add_checkpoint(Checkpoint checkpoint) {
    expect(Command::kEvolve);
    check(checkpoint.result, set_);
    require(checkpoint.islands == islands_.size(), "a count of populations");
    state_.islands.clear();
    std::vector<bool> has_island(set_.tasks.size());
    for (const Frame& frame : std::exchange(islands_, {})) {
      const std::uint32_t task =
          state_.islands.emplace_back(decode<StoredIsland>(frame.payload)).task;
      require(task < has_island.size() && !has_island[task], "a task's number");
      has_island[task] = true;
    }
    checkpoint.result.found.effort = std::move(state_.effort());
    state_.evolve = std::move(checkpoint.result);
    state_.evolution = std::move(checkpoint.evolution);
    state_.has_work = state_.has_work || !state_.evolve.rounds.empty();
  }

  void end(Ending ending) {
    check(ending.effort);
    require(!ending.is_finished || !ending.effort.ranks.empty(), "a count of ranks");
    state_.end_run(ending.is_finished, std::move(ending.effort));
  }

  JobState& state_;
  const io::TaskSet& set_;
  std::span<const std::byte> file_;
  std::deque<std::span<const std::byte>> packed_;  ///< Of the records that are still to come.
  std::vector<std::uint16_t> numbers_;             ///< For the primitives of the run in hand.
  std::vector<Frame> islands_;                     ///< Of the checkpoint that is still to come.
};

}  // namespace

std::span<const std::byte> JournalFile::bytes() {
  if (!upgraded_) upgraded_ = upgrade(file_.bytes());
  return upgraded_ ? *upgraded_ : file_.bytes();
}

Job job_of(std::span<const std::byte> file) {
  const std::vector<Frame> first = frames_of(file, 1).whole;
  if (first.empty()) throw InputError("the journal's heading is cut short or damaged");
  require(first[0].kind == Kind::kHeading, "an order of frames");
  auto job = decode<Job>(first[0].payload);
  check(job);
  return job;
}

JobState replay(std::span<const std::byte> file) {
  JobState state(job_of(file));
  Replay player(state, file);
  const std::vector<Frame> frames = frames_of(file).whole;
  for (const Frame& frame : std::span(frames).subspan(1)) player.add(frame);
  return state;
}

JobState load(const std::string& path) {
  JournalFile file(path);
  JobState state = naming(path, [&] { return replay(file.bytes()); });
  state.run.journal = path;
  return state;
}

}  // namespace arcbatt::jobs::journal
