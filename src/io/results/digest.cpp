#include "io/results/digest.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cinttypes>
#include <cstdio>

#include "io/results/fault_list.hpp"

namespace arcbatt::io {
namespace {

/// Every list goes in after its length, so that different results never make the same bytes.
class Hash {
 public:
  Hash() { XXH3_128bits_reset(&state_); }

  template <class... Integers>
  void numbers(Integers... values) {
    const std::array words{static_cast<std::uint32_t>(values)...};
    XXH3_128bits_update(&state_, words.data(), sizeof words);
  }

  void text(const std::string& value) {
    numbers(value.size());
    XXH3_128bits_update(&state_, value.data(), value.size());
  }

  void grid(const arc::Grid& value) {
    numbers(value.height, value.width);
    XXH3_128bits_update(&state_, value.cells.data(), value.cells.size());
  }

  void grids(const std::vector<arc::Grid>& values) {
    numbers(values.size());
    for (const arc::Grid& value : values) grid(value);
  }

  [[nodiscard]] std::string hex() const {
    const XXH128_hash_t hash = XXH3_128bits_digest(&state_);
    char digits[33];
    std::snprintf(digits, sizeof digits, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return digits;
  }

 private:
  XXH3_state_t state_{};
};

std::uint32_t bits(float value) { return std::bit_cast<std::uint32_t>(value); }

void add_record(Hash& hash, FaultList& faults, const engine::TaskRecord& record,
                const std::vector<engine::Solver>& solvers) {
  hash.numbers(record.solver, record.timed_out, record.attempts.size(), record.matrix.size());
  hash.grids(record.answers);
  hash.grids(record.runners_up);
  for (const engine::AttemptRecord& attempt : record.attempts) {
    // Counted from the `def`, so that a solver may move within its file or to another.
    const std::uint32_t line =
        attempt.fault.line == 0 ? 0 : attempt.fault.line - solvers[attempt.solver].line + 1;
    hash.numbers(attempt.solver, attempt.outcome, attempt.evaluations, attempt.demos_right,
                 attempt.stopped_at, bits(attempt.cells_right), faults.number(attempt.fault), line);
  }
  if (const engine::AttemptCounts& rest = record.left_out; rest.attempts != 0) {
    hash.numbers(rest.attempts, rest.evaluations, rest.failed, rest.over_budget);
  }
  std::uint64_t packed = 0;
  for (const engine::PackedAttempts& run : record.packed) packed += run.hash;
  if (!record.packed.empty()) hash.numbers(packed, packed >> 32);
  for (const engine::DemoRecord& demo : record.matrix) {
    hash.numbers(demo.outcome, bits(demo.cells_right));
  }
  for (const std::uint16_t score : record.differ_scores) hash.numbers(score);
}

void add_entry(Hash& hash, const search::Entry& entry) {
  const search::Marks& marks = entry.marks;
  const search::Ancestry& line = entry.ancestry;
  for (const std::string* text : {&entry.source, &line.founder, &line.change}) hash.text(*text);
  hash.numbers(marks.demos_right, marks.grade, marks.behaviour, marks.behaviour >> 32, entry.size,
               entry.cost, entry.cost >> 32, line.generation, line.seed, line.seed >> 32,
               line.parents.size(), entry.differs.size());
  for (const std::uint64_t parent : line.parents) hash.numbers(parent, parent >> 32);
  for (const search::DifferScore& differ : entry.differs) {
    hash.text(differ.name);
    hash.numbers(differ.score);
  }
}

}  // namespace

std::string data_hash(std::span<const arc::Task> tasks) {
  Hash hash;
  for (const arc::Task& task : tasks) {
    hash.text(task.id);
    hash.numbers(task.demos.size());
    for (const arc::Pair& demo : task.demos) {
      hash.grid(demo.input);
      hash.grid(demo.output);
    }
    hash.grids(task.test_inputs);
  }
  return hash.hex();
}

std::string digest(std::span<const arc::Task> tasks, const RunResult& result) {
  Hash hash;
  hash.numbers(result.solvers.size(), result.records.size());
  for (const engine::Solver& solver : result.solvers) hash.text(solver.name);
  FaultList faults;
  for (const engine::TaskRecord& record : result.records) {
    hash.text(tasks[record.task].id);
    add_record(hash, faults, record, result.solvers);
  }
  // As words, because the engine's numbers shift whenever it gains a primitive.
  for (const engine::Fault& fault : faults.faults()) {
    hash.text(engine::primitive_name(fault));
    hash.text(engine::reason_text(fault));
  }
  return hash.hex();
}

std::string digest(std::span<const arc::Task> tasks, const SolveResult& result) {
  Hash hash;
  hash.numbers(result.tasks.size());
  for (std::size_t n = 0; n < result.tasks.size(); ++n) {
    const search::TaskProgress& task = result.tasks[n];
    hash.text(tasks[n].id);
    hash.numbers(task.evaluations, task.evaluations >> 32, task.timed_out, task.candidates.size());
    for (const search::Candidate& candidate : task.candidates) {
      hash.text(candidate.source);
      hash.numbers(candidate.stage, candidate.demos_wrong);
      hash.grids(candidate.answers);
    }
  }
  return hash.hex();
}

std::string digest(std::span<const search::Shelf> shelves) {
  std::vector<std::string> parts;
  for (const search::Shelf& shelf : shelves) {
    if (shelf.entries.empty()) continue;
    Hash hash;
    hash.text(shelf.task);
    hash.text(shelf.data);
    hash.numbers(shelf.demos, shelf.entries.size());
    for (const search::Entry& entry : shelf.entries) add_entry(hash, entry);
    parts.push_back(hash.hex());
  }
  std::sort(parts.begin(), parts.end());
  Hash hash;
  for (const std::string& part : parts) hash.text(part);
  return hash.hex();
}

std::uint64_t checksum(std::span<const std::byte> bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string digest_of_both(const std::string& first, const std::string& second) {
  Hash hash;
  hash.text(first);
  hash.text(second);
  return hash.hex();
}

}  // namespace arcbatt::io
