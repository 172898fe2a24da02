#include "cluster/rank.hpp"

#include <utility>

#include "base/input_error.hpp"
#include "cluster/cards.hpp"
#include "cluster/group.hpp"
#include "cluster/host.hpp"

namespace arcbatt::cluster {
namespace {

std::unique_ptr<Collectives> connect(World& world, const Options& options,
                                     const Placement& placement) {
  // Ranks that were given different command lines must still make the same choice.
  CollectivesChoice choice = options.collectives;
  world.everyone().broadcast(choice);
  const Say& warn = options.engine.warn;
  const std::size_t cards = placement.card_ranks.size();
  const std::size_t cards_needed = choice == CollectivesChoice::kNccl ? 1 : 2;
  if (choice != CollectivesChoice::kMpi && cards >= cards_needed) {
    return make_nccl_collectives(world, placement.card_ranks, placement.card, warn);
  }
  if (choice == CollectivesChoice::kNccl && world.is_root() && warn) {
    warn("NCCL needs a card, and none is in use (" + placement.why_no_card + "); " +
         without_nccl(world));
  }
  return make_mpi_collectives(world);
}

}  // namespace

Rank::Rank(World& world, Options options, std::uint64_t evaluations)
    : world_(world), options_(std::move(options)) {
  // Whoever asks for NCCL wants the cards, however small the job.
  if (options_.collectives == CollectivesChoice::kNccl) evaluations = UINT64_MAX;
  const Placement placement = place_ranks(world, options_.engine.device, evaluations);
  world.on_root([&] {
    if (options_.engine.device == engine::DeviceChoice::kCuda && placement.card_ranks.empty()) {
      throw InputError("--device cuda: there is no usable card: " + placement.why_no_card);
    }
  });
  if (placement.card_failed) warn(placement.why_no_card + "; working on the CPU");
  card_ = placement.card;
  why_no_card_ = placement.why_no_card;
  collectives_ = connect(world, options_, placement);
}

std::unique_ptr<engine::Engine> Rank::start_engine(const engine::Battery& battery,
                                                   std::span<const arc::Task> tasks) {
  if (collectives_->card_is_stuck()) {
    card_.reset();
    why_no_card_ = "a call to NCCL never returned, and may still hold the card";
  }
  engine::Options options = options_.engine;
  options.card = card_;
  if (!card_) options.device = engine::DeviceChoice::kCpu;
  options.warn = [this](const std::string& message) { warn(message); };
  std::unique_ptr<engine::Engine> engine;
  world_.together([&] { engine = std::make_unique<engine::Engine>(battery, tasks, options); });
  return engine;
}

void Rank::warn(const std::string& message) const {
  if (!options_.engine.warn) return;
  const std::string who = "rank " + std::to_string(world_.rank()) + ": ";
  options_.engine.warn(world_.size() > 1 ? who + message : message);
}

io::RankReport Rank::describe(const engine::Engine& engine) const {
  io::RankReport report;
  report.rank = world_.rank();
  report.host = host_name();
  report.cores = usable_cores();
  report.isa = engine.isa();
  report.device = engine.device();
  report.device_note = card_ ? engine.device_note() : why_no_card_;
  report.collectives = collectives_->name();
  return report;
}

}  // namespace arcbatt::cluster
