#include "io/results/packed_attempts.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <unordered_map>
#include <utility>

#include "base/hash.hpp"
#include "base/input_error.hpp"
#include "lang/primitives.hpp"

namespace arcbatt::io {
namespace {

using engine::AttemptRecord;

/// A time is its float's exponent and first three bits of mantissa, counted from a nanosecond.
constexpr int kDroppedTimeBits = 20;
constexpr std::uint32_t kShortestTime = (127 - 30) << 3;

std::uint32_t time_code(float seconds) {
  const auto bits = std::bit_cast<std::uint32_t>(seconds) + (1U << (kDroppedTimeBits - 1));
  return std::max(bits >> kDroppedTimeBits, kShortestTime) - kShortestTime;
}

float time_of(std::uint32_t code) {
  return code == 0 ? 0 : std::bit_cast<float>((code + kShortestTime) << kDroppedTimeBits);
}

/// What many attempts have in common. Only the primitive's number depends on the build.
using Ending = std::array<std::uint32_t, 7>;

Ending ending_of(const AttemptRecord& attempt) {
  return {static_cast<std::uint32_t>(attempt.outcome),
          attempt.evaluations,
          attempt.demos_right,
          attempt.stopped_at,
          attempt.fault.reason,
          attempt.fault.line != 0 ? 1U : 0U,
          attempt.fault.primitive};
}

struct EndingHash {
  std::size_t operator()(const Ending& ending) const { return hash_of(ending); }
};

void put_number(std::string& bytes, std::uint32_t number) {
  for (; number >= 128; number >>= 7) bytes.push_back(static_cast<char>(number | 128));
  bytes.push_back(static_cast<char>(number));
}

void expect_sound(bool is_sound) {
  if (!is_sound) throw InputError("the journal is damaged: its packed attempts cannot be read");
}

class NumberReader {
 public:
  explicit NumberReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }
  std::string_view take(std::size_t size) {
    expect_sound(size <= rest_.size());
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }
  std::uint32_t number() {
    std::uint32_t value = 0;
    for (int shift = 0;; shift += 7) {
      expect_sound(shift < 32);
      const auto byte = static_cast<std::uint8_t>(take(1)[0]);
      value |= (byte & 127U) << shift;
      if (byte < 128) return value;
    }
  }
  /// Of items that take a byte or more each.
  std::uint32_t count() {
    const std::uint32_t value = number();
    expect_sound(value <= rest_.size());
    return value;
  }

 private:
  std::string_view rest_;
};

std::string columns_of(const engine::TaskRecord& record) {
  std::unordered_map<Ending, std::uint32_t, EndingHash> numbers;
  std::string endings, chosen, lines, times, shares;
  std::uint32_t line = 0;
  for (const AttemptRecord& attempt : record.attempts) {
    const auto [at, is_new] = numbers.try_emplace(ending_of(attempt), numbers.size());
    if (is_new) {
      for (const std::uint32_t field : std::span(at->first).first(6)) put_number(endings, field);
      const std::string name = engine::primitive_name(attempt.fault);
      put_number(endings, name.size());
      endings += name;
    }
    put_number(chosen, at->second);
    if (attempt.fault.line != 0)
      put_number(lines, attempt.fault.line - std::exchange(line, attempt.fault.line));
    put_number(times, time_code(attempt.seconds));
    if (!record.matrix.empty())
      put_number(shares, std::bit_cast<std::uint32_t>(attempt.cells_right));
  }
  for (const engine::DemoRecord& demo : record.matrix) {
    put_number(shares, std::bit_cast<std::uint32_t>(demo.cells_right));
    put_number(shares, static_cast<std::uint32_t>(demo.outcome));
  }
  std::string head;
  put_number(head, record.first_solver);
  for (const std::size_t count : {record.attempts.size(), record.matrix.size(), numbers.size()})
    put_number(head, count);
  return head + endings + chosen + lines + times + shares;
}

AttemptRecord read_ending(NumberReader& in) {
  AttemptRecord ending;
  ending.outcome = static_cast<engine::Outcome>(in.number());
  ending.evaluations = in.number();
  ending.demos_right = in.number();
  ending.stopped_at = in.number();
  ending.fault.reason = static_cast<std::uint16_t>(in.number());
  ending.fault.line = in.number();
  const std::string_view name = in.take(in.number());
  // A name that this build lacks becomes that of no primitive.
  for (std::size_t n = 0; n < lang::primitives().size(); ++n) {
    if (lang::primitives()[n].name == name) ending.fault.primitive = static_cast<std::uint16_t>(n);
  }
  return ending;
}

void read_columns(NumberReader in, engine::TaskRecord& record) {
  std::uint32_t solver = in.number();
  record.attempts.resize(in.count());
  record.matrix.resize(in.count());
  std::vector<AttemptRecord> endings(in.count());
  for (AttemptRecord& ending : endings) ending = read_ending(in);
  for (AttemptRecord& attempt : record.attempts) {
    const std::uint32_t number = in.number();
    expect_sound(number < endings.size());
    attempt = endings[number];
    attempt.solver = solver++;
  }
  std::uint32_t line = 0;
  for (AttemptRecord& attempt : record.attempts) {
    if (attempt.fault.line != 0) attempt.fault.line = line += in.number();
  }
  for (AttemptRecord& attempt : record.attempts) attempt.seconds = time_of(in.number());
  if (record.matrix.empty()) return;
  for (AttemptRecord& attempt : record.attempts)
    attempt.cells_right = std::bit_cast<float>(in.number());
  for (engine::DemoRecord& demo : record.matrix) {
    demo.cells_right = std::bit_cast<float>(in.number());
    demo.outcome = static_cast<engine::Outcome>(in.number());
  }
}

/// Of all but its time. As in the digest of a small job, a primitive counts by its name, and a line
/// from the solver's `def`.
std::uint64_t hash_of_attempt(const engine::TaskRecord& record, std::size_t place,
                              std::span<const engine::Solver> solvers) {
  const AttemptRecord& attempt = record.attempts[place];
  Ending ending = ending_of(attempt);
  ending[5] = attempt.fault.line == 0 ? 0 : attempt.fault.line - solvers[attempt.solver].line + 1;
  ending[6] = attempt.solver;
  std::uint64_t hash = hash_of(ending, hash_of(lang::primitives()[attempt.fault.primitive].name));
  if (record.matrix.empty()) return hash;
  const std::size_t demos = record.matrix.size() / record.attempts.size();
  for (const engine::DemoRecord& demo : std::span(record.matrix).subspan(place * demos, demos)) {
    hash = mix(mix(hash, std::bit_cast<std::uint32_t>(demo.cells_right)),
               static_cast<std::uint64_t>(demo.outcome));
  }
  return hash;
}

}  // namespace

void round_times(engine::TaskRecord& record) {
  for (AttemptRecord& attempt : record.attempts)
    attempt.seconds = time_of(time_code(attempt.seconds));
}

void reduce_attempts(engine::TaskRecord& record, std::span<const engine::Solver> solvers) {
  engine::PackedAttempts packed;
  packed.cells = record.matrix.size();
  for (std::size_t place = 0; place < record.attempts.size(); ++place) {
    const AttemptRecord& attempt = record.attempts[place];
    packed.counts.add(attempt);
    packed.hash += hash_of_attempt(record, place, solvers);
    if (attempt.outcome == engine::Outcome::kOverBudget && !packed.first_over_budget)
      packed.first_over_budget = attempt;
  }
  record.packed.assign(1, packed);
  // A vector that is only cleared keeps its memory.
  record.attempts = decltype(record.attempts)();
  record.matrix = decltype(record.matrix)();
}

void pack_attempts(engine::TaskRecord& record, std::span<const engine::Solver> solvers) {
  const std::string columns = columns_of(record);
  std::string bytes;
  put_number(bytes, columns.size());
  const std::size_t head = bytes.size();
  uLongf size = compressBound(columns.size());
  bytes.resize(head + size);
  if (compress2(reinterpret_cast<Bytef*>(&bytes[head]), &size,
                reinterpret_cast<const Bytef*>(columns.data()), columns.size(),
                Z_BEST_SPEED) != Z_OK)
    throw std::bad_alloc();
  reduce_attempts(record, solvers);
  const auto packed = std::as_bytes(std::span(bytes).first(head + size));
  record.packed[0].bytes.assign(packed.begin(), packed.end());
  record.packed[0].size = packed.size();
}

void unpack_attempts(std::span<const std::byte> bytes, engine::TaskRecord& record) {
  constexpr std::size_t kMostExpansion = 1032;
  NumberReader in({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  uLongf size = in.number();
  expect_sound(size <= kMostExpansion * bytes.size());
  std::string columns(size, 0);
  const std::string_view rest = in.rest();
  expect_sound(uncompress(reinterpret_cast<Bytef*>(columns.data()), &size,
                          reinterpret_cast<const Bytef*>(rest.data()), rest.size()) == Z_OK);
  read_columns(NumberReader(columns), record);
}

}  // namespace arcbatt::io
