#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <exception>
#include <sstream>
#include <utility>

#include "base/input_error.hpp"
#include "cluster/collectives.hpp"
#include "cluster/group.hpp"
#include "cluster/nccl_link.hpp"
#include "cluster/side_thread.hpp"

namespace arcbatt::cluster {
namespace {

using Seconds = std::chrono::duration<double>;

/// How often the ranks compare notes while NCCL works.
constexpr Seconds kPollInterval{0.01};
constexpr Seconds kLongestClose{5};
/// A job that is asked to stop has no time for a deadline.
constexpr Seconds kLongestWhenStopping{2};

struct Settings {
  std::string library = "libnccl.so.2";
  /// Users report a minute on one host, and two and a half on thousands of cards.
  Seconds start_timeout{180};
  /// An exchange may first have to connect, which NCCL itself tries for a minute.
  Seconds timeout{70};
};

Settings read_settings() {
  Settings settings;
  const char* library = std::getenv("ARCBATT_NCCL_LIBRARY");
  if (library != nullptr && *library != '\0') settings.library = library;
  const char* timeout = std::getenv("ARCBATT_NCCL_TIMEOUT");
  if (timeout != nullptr && *timeout != '\0') {
    char* end = nullptr;
    settings.start_timeout = settings.timeout = Seconds(std::strtod(timeout, &end));
    if (*end != '\0' || !(settings.timeout.count() > 0)) {
      throw InputError(std::string("ARCBATT_NCCL_TIMEOUT is '") + timeout +
                       "', and must be a positive number of seconds");
    }
  }
  return settings;
}

/// The first rank with a card is the gateway: it is rank 0 of the communicator, and the one that
/// the ranks without cards deal with. They and the gateway form the bridge, whose rank 0 is always
/// the job's rank 0.
class NcclCollectives final : public Collectives {
 public:
  NcclCollectives(World& world, const std::vector<int>& card_ranks, std::optional<int> card,
                  Say warn)
      : world_(world),
        everyone_(world.everyone()),
        fallback_(make_mpi_collectives(world)),
        warn_(std::move(warn)),
        gateway_(card_ranks.front()),
        on_bridge_(!card || world.rank() == gateway_) {
    world.together([this] { settings_ = read_settings(); });
    bridge_ = everyone_.split(on_bridge_ ? 0 : 1);
    if (card) {
      link_ = make_nccl_link();
      thread_.emplace();
    }
    connect(card_ranks, card.value_or(0));
  }

  ~NcclCollectives() override { close(); }
  NcclCollectives(const NcclCollectives&) = delete;
  NcclCollectives& operator=(const NcclCollectives&) = delete;

  void broadcast(Bytes& bytes) override {
    if (failed_ || !broadcast_by_nccl(bytes)) fallback_->broadcast(bytes);
  }

  void sum(std::span<std::uint64_t> counters) override {
    if (failed_ || !sum_by_nccl(counters)) fallback_->sum(counters);
  }

  [[nodiscard]] std::string name() const override { return link_ ? "nccl" : fallback_->name(); }
  [[nodiscard]] bool card_is_stuck() const override { return stuck_; }

 private:
  using Step = std::function<void(NcclLink&)>;

  void connect(const std::vector<int>& card_ranks, int card) {
    const auto id = std::make_shared<nccl::UniqueId>();
    const bool is_gateway = world_.rank() == gateway_;
    const bool opened = attempt("loading", [=, library = settings_.library](NcclLink& link) {
      link.open(library, card);
      if (is_gateway) *id = link.make_id();
    });
    if (!opened) return;
    everyone_.broadcast(*id, gateway_);
    const int ranks = static_cast<int>(card_ranks.size());
    const int rank = static_cast<int>(
        std::find(card_ranks.begin(), card_ranks.end(), world_.rank()) - card_ranks.begin());
    attempt("connecting", [=](NcclLink& link) { link.join(*id, rank, ranks); });
    is_started_ = true;
  }

  // NCCL works on copies, so that MPI can redo a failed collective from the originals.
  bool broadcast_by_nccl(Bytes& bytes) {
    std::uint64_t size = bytes.size();
    everyone_.broadcast(size);
    const auto copy = std::make_shared<Bytes>(bytes);
    copy->resize(size);
    if (on_bridge_) bridge_->broadcast_bytes(*copy, 0);
    if (!attempt("broadcasting", [copy](NcclLink& link) { link.broadcast(*copy); })) return false;
    bytes = std::move(*copy);
    return true;
  }

  bool sum_by_nccl(std::span<std::uint64_t> counters) {
    const auto copy =
        std::make_shared<std::vector<std::uint64_t>>(counters.begin(), counters.end());
    if (on_bridge_) bridge_->sum(*copy);
    if (!attempt("summing", [copy](NcclLink& link) { link.sum(*copy); })) return false;
    // No rank before the gateway has a card, so it has the same rank on the bridge.
    if (on_bridge_) bridge_->broadcast(*copy, gateway_);
    std::copy(copy->begin(), copy->end(), counters.begin());
    return true;
  }

  /// Runs `step` on every rank with a card, and tells every rank whether it worked on all. The
  /// ranks confer as it runs, so that one's failure does not leave the rest waiting for a deadline.
  bool attempt(const char* stage, Step step) {
    std::future<void> pending;
    if (link_) pending = thread_->post([link = link_, step = std::move(step)] { step(*link); });
    const Stopwatch running;
    for (;;) {
      const std::optional<std::string> failure = poll(pending, running);
      std::array<std::uint64_t, 2> counts = {failure ? 1U : 0U, pending.valid() ? 1U : 0U};
      everyone_.sum(counts);
      const auto [failures, unfinished] = counts;
      if (failures > 0) {
        give_up(stage, failure);
        return false;
      }
      if (unfinished == 0) return true;
    }
  }

  /// Waits a little for `pending`, which is left invalid once it has ended. Returns its failure.
  std::optional<std::string> poll(std::future<void>& pending, const Stopwatch& running) const {
    if (!pending.valid()) return std::nullopt;
    if (pending.wait_for(kPollInterval) != std::future_status::ready) {
      const Seconds timeout = world_.is_stopping() ? kLongestWhenStopping
                              : is_started_        ? settings_.timeout
                                                   : settings_.start_timeout;
      if (running.seconds() < timeout.count()) return std::nullopt;
      std::ostringstream text;
      text << "no answer within " << timeout.count() << " s";
      return text.str();
    }
    try {
      pending.get();
      return std::nullopt;
    } catch (const std::exception& error) {
      return error.what();
    }
  }

  void give_up(const char* stage, std::optional<std::string> failure) {
    failed_ = true;
    const int first = everyone_.lowest(failure ? world_.rank() : world_.size());
    everyone_.broadcast(failure, first);
    if (world_.is_root() && warn_) {
      warn_("NCCL failed on rank " + std::to_string(first) + " while " + stage + " (" + *failure +
            "); " + without_nccl(world_));
    }
    close();
  }

  /// Even aborting can block, so it too has a deadline.
  void close() {
    if (!link_) return;
    link_->cancel();
    const auto closed = thread_->post([link = std::move(link_)] { link->close(); });
    stuck_ =
        closed.wait_for(std::min(settings_.timeout, kLongestClose)) != std::future_status::ready;
    if (stuck_) thread_->abandon();
  }

  World& world_;
  Group& everyone_;
  std::unique_ptr<Collectives> fallback_;
  Say warn_;
  int gateway_;
  bool on_bridge_;
  Settings settings_;
  std::unique_ptr<Group> bridge_;
  std::shared_ptr<NcclLink> link_;  ///< Null without a card, and once closed.
  std::optional<SideThread> thread_;
  bool is_started_ = false;
  bool failed_ = false;
  bool stuck_ = false;
};

}  // namespace

std::unique_ptr<Collectives> make_nccl_collectives(World& world, const std::vector<int>& card_ranks,
                                                   std::optional<int> card, const Say& warn) {
  return std::make_unique<NcclCollectives>(world, card_ranks, card, warn);
}

}  // namespace arcbatt::cluster
