#include "cluster/dispatch.hpp"

namespace arcbatt::cluster {
namespace {

/// A peer pauses rather than pile up results that rank 0 is too busy to take.
constexpr std::size_t kMostUnfinishedSends = 8;

/// No `std::exception`, so that nothing on its way takes it for a fault.
struct Stop {};

}  // namespace

Dispatcher::Dispatcher(World& world, std::function<void()> on_tick)
    : world_(world), everyone_(world.everyone()), on_tick_(std::move(on_tick)) {}

bool Dispatcher::run(std::vector<Unit> units, PackedWork work) {
  has_given_up_ = false;
  work_ = std::move(work);
  const std::vector<ChunkPolicy> dealings = everyone_.gather(work_.dealing());
  if (everyone_.rank() == 0) {
    dismissed_.assign(everyone_.size(), false);
    scheduler_.emplace(std::move(units), everyone_.size());
    lead(dealings);
    scheduler_.reset();
  } else {
    follow();
  }
  everyone_.wait_until([this] { return everyone_.unfinished_sends() == 0; });
  work_ = {};
  return !has_given_up_;
}

bool Dispatcher::unless_stopped(const std::function<void()>& work) {
  everyone_.keep_watch();
  if (world_.is_stopping()) return false;
  is_working_ = true;
  try {
    work();
  } catch (const Stop&) {
    is_working_ = false;
  }
  return std::exchange(is_working_, false);
}

void Dispatcher::tick() {
  everyone_.unfinished_sends();
  everyone_.keep_watch();
  if (scheduler_) serve();
  if (on_tick_ && world_.is_root()) on_tick_();
  if (is_working_ && world_.is_stopping()) throw Stop();
}

void Dispatcher::serve() {
  while (const auto request = everyone_.receive(Tag::kRequest)) {
    --messages_due_;
    deal(request->from, unpack<ChunkPolicy>(request->bytes));
  }
  while (const auto result = everyone_.receive(Tag::kRecords)) {
    --messages_due_;
    if (result->bytes.empty()) {
      has_given_up_ = true;
    } else {
      work_.file(result->bytes);
    }
  }
}

void Dispatcher::lead(const std::vector<ChunkPolicy>& dealings) {
  // Every rank has its first chunk before any has a second.
  Chunk own = next_chunk(dealings[0]);
  for (int held = work_.dealing().reserve ? 2 : 1; held > 0; --held) {
    for (int peer = 1; peer < everyone_.size(); ++peer) deal(peer, dealings[peer]);
  }
  for (; !own.empty(); own = next_chunk(work_.dealing())) {
    if (!unless_stopped([&] { work_.do_here(own); })) {
      has_given_up_ = true;
      break;
    }
    tick();
  }
  everyone_.wait_until([this] {
    tick();
    return messages_due_ == 0;
  });
}

void Dispatcher::follow() {
  for (;;) {
    std::optional<Message> message;
    everyone_.wait_until([&] {
      if (everyone_.unfinished_sends() > kMostUnfinishedSends) return false;
      message = everyone_.receive(Tag::kChunk);
      return message.has_value();
    });
    const auto order = unpack<std::optional<Bytes>>(message->bytes);
    if (!order) return;
    Bytes result;
    unless_stopped([&] { result = work_.attempt(*order); });
    everyone_.send(0, Tag::kRequest, pack(work_.dealing()));
    everyone_.send(0, Tag::kRecords, std::move(result));
  }
}

Chunk Dispatcher::next_chunk(const ChunkPolicy& dealing) {
  return scheduler_->next(dealing.card_batch, dealing.most_units);
}

void Dispatcher::deal(int peer, const ChunkPolicy& dealing) {
  if (dismissed_[peer]) return;
  Chunk chunk = next_chunk(dealing);
  if (world_.is_stopping() && !chunk.empty()) {
    has_given_up_ = true;
    chunk.clear();
  }
  dismissed_[peer] = chunk.empty();
  std::optional<Bytes> order;
  if (!chunk.empty()) {
    messages_due_ += 2;  // A request and the result.
    order = work_.order(chunk);
  }
  everyone_.send(peer, Tag::kChunk, pack(order));
}

}  // namespace arcbatt::cluster
