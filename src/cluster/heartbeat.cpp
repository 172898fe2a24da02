#include "cluster/heartbeat.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "cluster/host.hpp"

namespace arcbatt::cluster {
namespace {

constexpr double kSignsInPatience = 10;
constexpr double kSecondsToBeEnded = 5;

}  // namespace

struct Heartbeat::Sign {
  std::string host;
  bool is_stopping = false;

  friend ARCBATT_FIELDS(Sign, host, is_stopping)
};

Heartbeat::Heartbeat(Group& everyone, std::function<bool()> is_asked_to_stop, double patience)
    : everyone_(everyone),
      is_asked_to_stop_(std::move(is_asked_to_stop)),
      patience_(patience),
      neighbours_(everyone.size()),
      sent_(everyone.size()) {
  if (everyone.size() > 1) send(everyone.rank() == 0 ? 1 : 0);
}

std::optional<std::string> Heartbeat::keep() {
  if (!is_stopping_ && is_asked_to_stop_()) stop();
  if (everyone_.size() == 1) return std::nullopt;
  listen();
  const double interval = patience_ / kSignsInPatience;
  if (patience_ == 0 || since_sign_.seconds() < interval) return std::nullopt;
  const double away = since_sign_.lap_seconds();
  watched_ += std::min(away, 2 * interval);
  // This may be the silent rank, which the launcher wakes only to end it. The others' clocks move
  // in steps, so they can give up a little before this one has been away for the whole patience.
  if (away > patience_ / 2) doubted_until_ = watched_ + kSecondsToBeEnded;
  send(everyone_.rank() == 0 ? 1 : 0);
  return watched_ < doubted_until_ ? std::nullopt : find_silent();
}

void Heartbeat::close() {
  is_closing_ = true;
  everyone_.sum(sent_);
  everyone_.wait_until([this] {
    listen();
    return everyone_.unfinished_sends() == 0 && received_ == sent_[everyone_.rank()];
  });
}

void Heartbeat::send(int to) {
  if (is_closing_) return;
  everyone_.send(to, Tag::kSign, pack(Sign{host_name(), is_stopping_}));
  everyone_.unfinished_sends();
  ++sent_[to];
}

void Heartbeat::listen() {
  while (const std::optional<Message> message = everyone_.receive(Tag::kSign)) {
    ++received_;
    Sign sign = unpack<Sign>(message->bytes);
    neighbours_[message->from] = {std::move(sign.host), watched_};
    if (sign.is_stopping && !is_stopping_) stop();
  }
}

void Heartbeat::stop() {
  is_stopping_ = true;
  if (everyone_.rank() != 0) return send(0);
  for (int peer = 1; peer < everyone_.size(); ++peer) send(peer);
}

std::optional<std::string> Heartbeat::find_silent() const {
  const int own = everyone_.rank();
  const int end = own == 0 ? everyone_.size() : own == 1 ? 1 : 0;
  for (int rank = own == 0 ? 1 : 0; rank < end; ++rank) {
    const auto& [host, heard] = neighbours_[rank];
    if (watched_ - heard <= patience_) continue;
    return "rank " + std::to_string(rank) + (host.empty() ? "" : " on " + host) +
           " has not answered for " + duration_text(patience_) + " (--rank-timeout)";
  }
  return std::nullopt;
}

}  // namespace arcbatt::cluster
