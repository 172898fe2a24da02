#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "arc/task.hpp"
#include "engine/battery.hpp"
#include "engine/records.hpp"
#include "io/results/run_result.hpp"
#include "search/library/entry.hpp"
#include "search/rounds.hpp"

// Values as bytes, between ranks that run the same program. Plain types are copied whole, and any
// other struct has a `fields` overload.
namespace arcbatt::cluster {

using Bytes = std::vector<std::byte>;

// Structured bindings stop compiling when a struct gains a member that would not be sent.
#define ARCBATT_FIELDS(Type, ...)   \
  inline auto fields(Type& value) { \
    auto& [__VA_ARGS__] = value;    \
    return std::tie(__VA_ARGS__);   \
  }

ARCBATT_FIELDS(arc::Grid, height, width, cells)
ARCBATT_FIELDS(arc::Pair, input, output)
ARCBATT_FIELDS(arc::Task, id, demos, test_inputs)
ARCBATT_FIELDS(engine::SourceFile, path, text, is_one_program, task_id)
ARCBATT_FIELDS(engine::PackedAttempts, counts, cells, hash, first_over_budget, bytes, offset, size)
ARCBATT_FIELDS(engine::TaskRecord, task, solver, timed_out, answers, runners_up, attempts, matrix,
               differ_scores, seconds, left_out, first_solver, is_partial, packed)
ARCBATT_FIELDS(engine::Statistics, cpu_kernel_calls, gpu_kernel_calls, cpu_o_g_grids, gpu_o_g_grids,
               shared_hits, cpu_tape_evaluations, gpu_tape_evaluations, left_board,
               interpreted_evaluations, lowering_nanoseconds, kernel_nanoseconds, tape_nanoseconds,
               interpreter_nanoseconds, device_start_nanoseconds, kernels, primitives)
ARCBATT_FIELDS(search::Candidate, source, stage, bits, demos_wrong, cells_right, answers,
               correction)
ARCBATT_FIELDS(search::Findings, candidates, evaluations, timed_out)
ARCBATT_FIELDS(search::Record, task, round, budget, findings, seconds, next_solver, shard)
ARCBATT_FIELDS(search::Unit, task, round, evaluations, earlier, shard)
ARCBATT_FIELDS(io::RankReport, rank, host, cores, isa, device, device_note, collectives, phases,
               tasks, statistics, timeline)
ARCBATT_FIELDS(search::OpenRound, budget, earlier, done, missing, evaluations, seconds)
ARCBATT_FIELDS(search::TaskProgress, candidates, evaluations, searched, seconds, timed_out,
               exhausted, last_budget, evaluation_seconds, next_solver, next_round, open)
ARCBATT_FIELDS(search::DifferScore, name, score)
ARCBATT_FIELDS(search::Ancestry, founder, change, parents, generation, seed)
ARCBATT_FIELDS(search::Entry, source, marks, size, cost, differs, ancestry)
ARCBATT_FIELDS(search::Shelf, task, data, demos, entries)

struct MalformedBytes : std::runtime_error {
  MalformedBytes() : std::runtime_error("a message between ranks is malformed") {}
};

template <typename T>
concept Plain = std::is_trivially_copyable_v<T>;

template <typename T>
concept Sequence = requires(T sequence) {
  sequence.data();
  sequence.size();
};

class Writer {
 public:
  template <typename T>
  void put(const T& value) {
    if constexpr (Sequence<T>) {
      put(std::uint64_t{value.size()});
      if constexpr (Plain<typename T::value_type>) {
        append(std::as_bytes(std::span(value)));
      } else {
        for (const auto& element : value) put(element);
      }
    } else if constexpr (Plain<T>) {
      append(std::as_bytes(std::span(&value, 1)));
    } else {
      std::apply([this](auto&... field) { (this->put(field), ...); },
                 fields(const_cast<T&>(value)));
    }
  }

  template <typename T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }

  template <typename Key, typename Value>
  void put(const std::map<Key, Value>& map) {
    put(std::uint64_t{map.size()});
    for (const auto& [key, value] : map) {
      put(key);
      put(value);
    }
  }

  Bytes take() { return std::move(bytes_); }

 private:
  // Inlined, it draws false overflow warnings from g++ 12.
  [[gnu::noinline]] void append(std::span<const std::byte> part) {
    bytes_.insert(bytes_.end(), part.begin(), part.end());
  }

  Bytes bytes_;
};

class Reader {
 public:
  explicit Reader(std::span<const std::byte> bytes) : rest_(bytes) {}

  template <typename T>
  void get(T& value) {
    if constexpr (Sequence<T>) {
      if constexpr (Plain<typename T::value_type>) {
        value.resize(length(sizeof(typename T::value_type)));
        fill(std::as_writable_bytes(std::span(value)));
      } else {
        // One at a time, so that a false length cannot claim much memory.
        value.clear();
        for (std::size_t left = length(); left > 0; --left) get(value.emplace_back());
      }
    } else if constexpr (std::is_same_v<T, bool>) {
      std::uint8_t byte = 0;
      get(byte);
      require(byte <= 1);
      value = byte == 1;
    } else if constexpr (Plain<T>) {
      fill(std::as_writable_bytes(std::span(&value, 1)));
    } else {
      std::apply([this](auto&... field) { (this->get(field), ...); }, fields(value));
    }
  }

  template <typename T>
  void get(std::optional<T>& value) {
    bool present = false;
    get(present);
    if (present) get(value.emplace());
  }

  template <typename Key, typename Value>
  void get(std::map<Key, Value>& map) {
    for (std::size_t left = length(); left > 0; --left) {
      Key key;
      get(key);
      get(map[key]);
    }
  }

  void expect_end() const { require(rest_.empty()); }

 private:
  static void require(bool sound) {
    if (!sound) throw MalformedBytes();
  }

  std::size_t length(std::size_t item_size = 1) {
    std::uint64_t count = 0;
    get(count);
    require(count <= rest_.size() / item_size);
    return count;
  }

  void fill(std::span<std::byte> part) {
    require(part.size() <= rest_.size());
    if (!part.empty()) std::memcpy(part.data(), rest_.data(), part.size());
    rest_ = rest_.subspan(part.size());
  }

  std::span<const std::byte> rest_;
};

/// A span is written as the vector of its elements would be.
template <typename T>
Bytes pack(const T& value) {
  Writer writer;
  writer.put(value);
  return writer.take();
}

template <typename T>
T unpack(std::span<const std::byte> bytes) {
  T value{};
  Reader reader(bytes);
  reader.get(value);
  reader.expect_end();
  return value;
}

}  // namespace arcbatt::cluster
