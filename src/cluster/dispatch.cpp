#include "cluster/dispatch.hpp"

#include <utility>

namespace arcbatt::cluster {
namespace {

/// A peer pauses rather than pile up records that rank 0 is too busy to take.
constexpr std::size_t kMostUnfinishedSends = 8;

}  // namespace

Dispatcher::Dispatcher(Group& everyone, Progress progress)
    : everyone_(everyone), progress_(std::move(progress)) {}

Records Dispatcher::run(std::vector<Unit> units, const Worker& worker) {
  const std::vector<std::uint64_t> card_batches = everyone_.gather(worker.card_batch());
  if (everyone_.rank() == 0) {
    records_.resize(units.size());
    filed_ = 0;
    dismissed_.assign(everyone_.size(), false);
    scheduler_.emplace(std::move(units), everyone_.size());
    lead(card_batches, worker);
    scheduler_.reset();
  } else {
    follow(worker);
  }
  everyone_.wait_until([this] { return everyone_.unfinished_sends() == 0; });
  return std::exchange(records_, {});
}

void Dispatcher::tick() {
  everyone_.unfinished_sends();
  if (!scheduler_) return;
  everyone_.keep_watch();
  while (const auto request = everyone_.receive(Tag::kRequest)) {
    --messages_due_;
    deal(request->from, unpack<std::uint64_t>(request->bytes));
  }
  while (const auto records = everyone_.receive(Tag::kRecords)) {
    --messages_due_;
    file(unpack<Records>(records->bytes));
  }
}

void Dispatcher::lead(const std::vector<std::uint64_t>& card_batches, const Worker& worker) {
  // Every rank has its first chunk before any has a second.
  Chunk own = scheduler_->next(card_batches[0]);
  for (int round = 0; round < 2; ++round) {
    for (int peer = 1; peer < everyone_.size(); ++peer) deal(peer, card_batches[peer]);
  }
  for (; !own.empty(); own = scheduler_->next(worker.card_batch())) {
    file(worker.attempt(own));
    tick();
  }
  everyone_.wait_until([this] {
    tick();
    return messages_due_ == 0;
  });
}

void Dispatcher::follow(const Worker& worker) {
  for (;;) {
    std::optional<Message> message;
    everyone_.wait_until([&] {
      if (everyone_.unfinished_sends() > kMostUnfinishedSends) return false;
      message = everyone_.receive(Tag::kChunk);
      return message.has_value();
    });
    const auto chunk = unpack<Chunk>(message->bytes);
    if (chunk.empty()) return;
    const Records records = worker.attempt(chunk);
    everyone_.send(0, Tag::kRequest, pack(worker.card_batch()));
    everyone_.send(0, Tag::kRecords, pack(records));
  }
}

void Dispatcher::deal(int peer, std::uint64_t card_batch) {
  if (dismissed_[peer]) return;
  const Chunk chunk = scheduler_->next(card_batch);
  dismissed_[peer] = chunk.empty();
  if (!chunk.empty()) messages_due_ += 2;  // A request and the records.
  everyone_.send(peer, Tag::kChunk, pack(chunk));
}

void Dispatcher::file(Records records) {
  filed_ += records.size();
  for (engine::TaskRecord& record : records) {
    engine::TaskRecord& place = records_.at(record.task);
    place = std::move(record);
  }
  if (progress_) progress_(filed_, records_.size());
}

}  // namespace arcbatt::cluster
