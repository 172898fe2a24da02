#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "cluster/wire.hpp"

namespace arcbatt::cluster {

enum class Tag : std::uint8_t { kRequest, kChunk, kRecords, kFatal, kSign, kIsland };

struct Message {
  int from = 0;
  Bytes bytes;
};

/// Some ranks, and the messages between them. Every wait sleeps, where MPI's blocking calls would
/// spin. This class is one process alone, so a program that never calls `join_ranks` needs no MPI.
class Group {
 public:
  Group() = default;
  virtual ~Group() = default;
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;

  /// The ranks that pass the same `side`, in their present order.
  virtual std::unique_ptr<Group> split(int /*side*/) { return std::make_unique<Group>(); }
  /// The ranks that share this one's host.
  virtual std::unique_ptr<Group> split_by_host() { return std::make_unique<Group>(); }

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  virtual void barrier() {}
  virtual void broadcast_bytes(Bytes& /*bytes*/, int /*root*/) {}
  /// Every rank gets the sums.
  virtual void sum(std::span<std::uint64_t> /*counters*/) {}
  virtual int lowest(int value) { return value; }

  /// Gives every rank the `value` of `root`.
  template <typename T>
  void broadcast(T& value, int root = 0) {
    if (size_ == 1) return;
    Bytes bytes = rank_ == root ? pack(value) : Bytes();
    broadcast_bytes(bytes, root);
    if (rank_ != root) value = unpack<T>(bytes);
  }

  /// Rank 0 gets every rank's `value`, and the others nothing.
  template <typename T>
  std::vector<T> gather(const T& value) {
    if (size_ == 1) return {value};
    std::vector<T> values;
    for (const Bytes& bytes : gather_bytes(pack(value))) values.push_back(unpack<T>(bytes));
    return values;
  }

  /// Returns at once. The message moves on during later calls.
  virtual void send(int /*to*/, Tag /*tag*/, Bytes&& /*bytes*/) {}
  /// The oldest message with `tag`, if the whole of it has arrived.
  virtual std::optional<Message> receive(Tag /*tag*/) { return std::nullopt; }
  /// Moves the sends on, and counts those that are unfinished.
  virtual std::size_t unfinished_sends() { return 0; }

  /// Sleeps between polls of `done`, and keeps watch.
  void wait_until(const std::function<bool()>& done);
  /// Sets what `keep_watch` calls. Groups that are split from this one afterwards inherit it.
  void set_watch(std::function<void()> watch) { watch_ = std::move(watch); }
  void keep_watch() const;

  /// Ends every rank of the job.
  [[noreturn]] void abort(int status);

 protected:
  virtual std::vector<Bytes> gather_bytes(const Bytes& bytes) { return {bytes}; }
  virtual void abort_others(int /*status*/) {}

  std::function<void()> watch_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace arcbatt::cluster
