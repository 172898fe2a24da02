#include "cluster/world.hpp"

#include <array>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <new>
#include <optional>
#include <stdexcept>
#include <utility>

#include "base/input_error.hpp"
#include "cluster/group.hpp"
#include "cluster/heartbeat.hpp"
#include "cluster/host.hpp"

namespace arcbatt::cluster {

struct Failure {
  int status = 0;
  std::string message;
};
ARCBATT_FIELDS(Failure, status, message)

namespace {

/// How long a failed rank waits for rank 0 to end the job, before it does so itself.
constexpr double kPatienceSeconds = 10;

/// An error that every rank throws at the same point, so that all can leave in good order.
class AgreedError : public std::runtime_error {
 public:
  explicit AgreedError(const Failure& failure)
      : std::runtime_error(failure.message), status_(failure.status) {}
  [[nodiscard]] int status() const { return status_; }

 private:
  int status_;
};

Failure describe(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return {1, "out of memory"};
  return {dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1, error.what()};
}

Failure located(Failure failure, int rank) {
  failure.message = "rank " + std::to_string(rank) + " on " + host_name() + ": " + failure.message;
  return failure;
}

std::optional<Failure> failure_of(const std::function<void()>& step) {
  try {
    step();
    return std::nullopt;
  } catch (const std::exception& error) {
    return describe(error);
  }
}

[[noreturn]] void end_job(Group& everyone, const Failure& failure, const Say& say_error) {
  say_error(failure.message);
  everyone.abort(failure.status);
}

/// Rank 0 does the talking, so that a fault that strikes many ranks at once is said once.
[[noreturn]] void end_job_through_root(Group& everyone, const Failure& failure,
                                       const Say& say_error) {
  if (everyone.rank() == 0) end_job(everyone, failure, say_error);
  const Failure report = located(failure, everyone.rank());
  everyone.send(0, Tag::kFatal, pack(report));
  const Stopwatch waited;
  everyone.wait_until([&] {
    everyone.unfinished_sends();
    return waited.seconds() > kPatienceSeconds;
  });
  end_job(everyone, report, say_error);
}

}  // namespace

World::World(std::unique_ptr<Group> (*join)())
    : everyone_(join != nullptr ? join() : std::make_unique<Group>()) {
  local_rank_ = everyone_->split_by_host()->rank();
  start_up_seconds_ = since_start_up_.lap_seconds();
}

World::~World() = default;

int World::rank() const { return everyone_->rank(); }
int World::size() const { return everyone_->size(); }

int World::run(const std::function<int()>& body, const Say& say_error) {
  everyone_->set_watch([this, say_error] {
    if (const auto fatal = is_root() ? everyone_->receive(Tag::kFatal) : std::nullopt) {
      end_job(*everyone_, unpack<Failure>(fatal->bytes), say_error);
    }
    if (const auto silence = heartbeat_ ? heartbeat_->keep() : std::nullopt) {
      end_job(*everyone_, {1, *silence}, say_error);
    }
  });
  int status = 0;
  try {
    status = body();
  } catch (const AgreedError& error) {
    if (is_root()) say_error(error.what());
    status = error.status();
  } catch (const std::exception& error) {
    const Failure failure = describe(error);
    if (size() > 1) end_job_through_root(*everyone_, failure, say_error);
    say_error(failure.message);
    status = failure.status;
  }
  // A launcher kills the other ranks once one exits with an error, so their output goes first.
  std::fflush(nullptr);
  status = -everyone_->lowest(-status);
  if (heartbeat_) heartbeat_->close();
  heartbeat_.reset();
  return status;
}

void World::start_heartbeat(std::function<bool()> is_asked_to_stop, double patience) {
  // Ranks that were given different command lines must still keep one pace.
  everyone_->broadcast(patience);
  heartbeat_ = std::make_unique<Heartbeat>(*everyone_, std::move(is_asked_to_stop), patience);
}

bool World::is_stopping() const { return heartbeat_ && heartbeat_->is_stopping(); }

void World::on_root(const std::function<void()>& step) {
  if (size() == 1) return step();
  std::optional<Failure> failure = is_root() ? failure_of(step) : std::nullopt;
  everyone_->broadcast(failure);
  if (failure) throw AgreedError(*failure);
}

void World::together(const std::function<void()>& step) {
  if (size() == 1) return step();
  std::optional<Failure> failure = failure_of(step);
  std::array<std::uint64_t, 1> failed = {failure ? 1U : 0U};
  everyone_->sum(failed);
  if (failed[0] == 0) return;

  const bool everywhere = failed[0] == static_cast<std::uint64_t>(size());
  if (failure && !everywhere) failure = located(*failure, rank());
  everyone_->broadcast(failure, everyone_->lowest(failure ? rank() : size()));
  throw AgreedError(*failure);
}

}  // namespace arcbatt::cluster
