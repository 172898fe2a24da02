#include "cluster/dispatch.hpp"
#include <utility>

namespace arcbatt::cluster {
namespace {

/// A peer pauses rather than pile up results that rank 0 is too busy to take.
constexpr std::size_t kMostUnfinishedSends = 8;

/// No `std::exception`, so that nothing on its way takes it for a fault.
struct Stop {};

}  // namespace

Dispatcher::Dispatcher(World& world, std::function<void()> on_tick)
    : world_(world), everyone_(world.everyone()), on_tick_(std::move(on_tick)) {}

bool Dispatcher::run(PackedWork work) {
  has_given_up_ = false;
  work_ = std::move(work);
  const std::vector<ChunkPolicy> dealings = everyone_.gather(work_.dealing());
  if (everyone_.rank() == 0) {
    lead(dealings);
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
  if (is_leading_) serve();
  if (on_tick_ && world_.is_root()) on_tick_();
  if (is_working_ && world_.is_stopping()) throw Stop();
}

void Dispatcher::serve() {
  while (const auto request = everyone_.receive(Tag::kRequest)) {
    --messages_due_;
    requests_.push_back({request->from, unpack<ChunkPolicy>(request->bytes)});
    answer_requests();
  }
  while (const auto result = everyone_.receive(Tag::kRecords)) {
    --messages_due_;
    if (result->bytes.empty()) {
      has_given_up_ = true;
    } else {
      work_.file(result->bytes);
      answer_requests();
    }
  }
}

bool Dispatcher::take_own_chunk() {
  has_given_up_ = has_given_up_ || world_.is_stopping();
  return !has_given_up_ && work_.take_here(work_.dealing());
}

void Dispatcher::lead(const std::vector<ChunkPolicy>& dealings) {
  is_leading_ = true;
  // Every rank has its first chunk before any has a second.
  for (int held = work_.dealing().reserve ? 2 : 1; held > 0; --held) {
    for (int peer = 1; peer < everyone_.size(); ++peer) requests_.push_back({peer, dealings[peer]});
  }
  for (bool has_own = true; has_own;) {
    everyone_.wait_until([&] {
      tick();
      has_own = take_own_chunk();
      answer_requests();
      return has_own || messages_due_ == 0;
    });
    if (has_own && !unless_stopped(work_.do_here)) has_given_up_ = true;
  }
  is_leading_ = false;
  requests_.clear();
  for (int peer = 1; peer < everyone_.size(); ++peer)
    everyone_.send(peer, Tag::kChunk, pack(std::optional<Bytes>()));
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

void Dispatcher::answer_requests() {
  for (; !requests_.empty() && !world_.is_stopping(); requests_.pop_front()) {
    const std::optional<Bytes> order = work_.next(requests_.front().dealing);
    if (!order) return;
    messages_due_ += 2;  // A request and the result.
    everyone_.send(requests_.front().peer, Tag::kChunk, pack(order));
  }
}

}  // namespace arcbatt::cluster
