#include "jobs/driver.hpp"

#include <chrono>
#include <utility>

namespace arcbatt::jobs {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double kSecondsBetweenSaves = 10;
/// A kill loses the chunks in flight, so they are kept this short where their units allow.
constexpr double kChunkSeconds = 0.05;
/// Beyond a year a limit cannot matter, and a time point could overflow.
constexpr double kLongestWait = 3e7;

}  // namespace

Driver::Driver(cluster::World& world, JobState& state, const engine::Battery* battery,
               journal::Journal& journal, DriverOptions options, Hooks hooks)
    : world_(world),
      state_(state),
      battery_(battery),
      journal_(journal),
      options_(std::move(options)),
      hooks_(std::move(hooks)),
      dispatcher_(world, [this] { tick_on_root(); }),
      next_save_(world.seconds() + kSecondsBetweenSaves) {}

void Driver::run(Policy& policy) {
  const auto announce_end = [&] {
    if (hooks_.ended) hooks_.ended();
  };
  is_finished_ = state_.is_finished;
  world_.everyone().broadcast(is_finished_);
  if (is_finished_) return world_.on_root(announce_end);

  const double rank_seconds = std::max(seconds_left(), 0.0) * world_.size();
  const double evaluations = std::min(policy.evaluations_ahead(state_.job, rank_seconds), 1e18);
  cluster::Options own = options_.cluster;
  own.engine.tick = [this] { tick(); };
  worker_.emplace(world_, state_.job, battery_, std::move(own),
                  static_cast<std::uint64_t>(evaluations));
  world_.on_root([&] { journal_.begin(state_); });
  std::vector<io::RankReport> ranks = worker_->reports();
  state_.effort().ranks = std::move(ranks);

  policy.start(*this);
  while (begin_round(policy)) policy.run_round(*this);
  const std::span<io::SolverTotals> totals = policy.finish(*this);
  // Lowering a large battery can take more time than a stop leaves.
  io::Effort effort = worker_->finish(totals, options_.summarises_lowering && is_finished_,
                                      deadline(seconds_left()));
  world_.on_root([&] {
    journal_.keep(journal::Ending{is_finished_, effort});
    state_.end_run(is_finished_, std::move(effort));
    announce_end();
  });
  policy.clean_up(*this);
}

/// Rank 0 decides whether there is a round, and tells the others the time that is left.
bool Driver::begin_round(Policy& policy) {
  std::optional<double> left;
  if (world_.is_root() && !is_stopped_) {
    is_finished_ = !policy.plan_round(*this);
    world_.everyone().keep_watch();
    if (!is_finished_ && !world_.is_stopping()) left = seconds_left();
  }
  world_.everyone().broadcast(left);
  deadline_.reset();
  if (left) deadline_ = deadline(*left);
  return left.has_value();
}

double Driver::seconds_left() const {
  const double limit = options_.seconds;
  if (limit == search::kNoLimit) return limit;
  // The launcher's own start and end are not on our clock, and a long search has much to free.
  const double unseen = world_.size() > 1 ? 0.2 : 0.02;
  const double closing = unseen + std::max(2 * save_seconds_, options_.writing_seconds) +
                         std::min(0.003 * limit, 10.0);
  return limit - std::min(closing, limit / 2) - seconds();
}

Deadline Driver::deadline(double seconds) const {
  if (seconds > kLongestWait) return deadline_;
  const auto end = Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                      std::chrono::duration<double>(seconds));
  return deadline_ ? std::min(*deadline_, end) : end;
}

bool Driver::is_late() const { return has_passed(deadline_); }

void Driver::tick() {
  if (guard_ != nullptr) guard_->pause();
  if (options_.cluster.engine.tick) options_.cluster.engine.tick();
  dispatcher_.tick();
  if (guard_ != nullptr) guard_->resume();
}

void Driver::tick_on_root() {
  journal_.tick();
  if (state_.has_work && world_.seconds() >= next_save_) save();
}

void Driver::save() {
  if (!hooks_.save || world_.is_stopping()) return;
  const double began = world_.seconds();
  hooks_.save();
  save_seconds_ = world_.seconds() - began;
  next_save_ = began + std::max(kSecondsBetweenSaves, 100 * save_seconds_);
}

void Driver::show(const Progress& progress) const {
  if (world_.is_root() && hooks_.progress) hooks_.progress(progress);
}

void Driver::note_dealt(const DealtUnits& deal) {
  journal_.keep(deal);
  state_.crashes.deal(deal);
}

void Driver::note_dealt_units(std::span<const UnitName> units) {
  while (!units.empty()) {
    DealtUnits dealt{units[0].round, {}, {}, units[0].shard};
    for (; !units.empty() && units[0].round == dealt.round && units[0].shard == dealt.shard;
         units = units.subspan(1))
      dealt.tasks.push_back(units[0].task);
    note_dealt(dealt);
  }
}

void Driver::keep(std::vector<engine::TaskRecord> records) {
  for (engine::TaskRecord& record : records) {
    for (engine::PackedAttempts& packed : record.packed)
      packed.offset = journal_.keep_packed(std::exchange(packed.bytes, {}));
  }
  if (!records.empty()) journal_.keep(records);
  for (engine::TaskRecord& record : records) state_.add(std::move(record), seconds());
}

void Driver::keep(std::vector<search::Record> records) {
  journal_.keep(records);
  for (search::Record& record : records) state_.add(std::move(record));
}

void Driver::note_cleared() {
  journal_.mark(journal::Kind::kCleared);
  state_.crashes.clear();
}

void Driver::try_alone(std::uint64_t round, std::uint32_t task, const std::function<void()>& work,
                       std::uint32_t shard) {
  note_dealt({round, {task}, count_memory_kills(), shard});
  // It must speak before the other ranks give up on this one.
  const CrashGuard guard(journal_.path(), journal_.crash_frame(), 0.8 * options_.rank_timeout);
  guard_ = &guard;
  try {
    work();
  } catch (const std::exception&) {
    guard.note_crash();
    guard_ = nullptr;
    throw;
  }
  guard.pause();
  guard_ = nullptr;
  note_cleared();
}

void Driver::note_chunk(std::size_t units, double seconds) {
  const double fitting = static_cast<double>(units) * kChunkSeconds / std::max(seconds, 1e-6);
  const double most = std::min<double>(4 * chunk_units_, cluster::Scheduler::kMostUnits);
  chunk_units_ = static_cast<std::uint64_t>(std::clamp(fitting, 1.0, most));
}

cluster::ChunkPolicy Driver::dealing(bool is_batched) const {
  return {is_batched ? worker_->card_batch() : 0, is_batched, chunk_units_};
}

}  // namespace arcbatt::jobs
