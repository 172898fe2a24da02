#include "jobs/journal/payloads.hpp"

#include <algorithm>
#include <tuple>
#include <type_traits>
#include <utility>

#include "base/input_error.hpp"
#include "io/results/measures.hpp"
#include "jobs/checkpoints.hpp"
#include "jobs/journal/cbor.hpp"

namespace arcbatt::jobs::journal {
namespace {

// The schema. A record is an array of the fields named here, whatever their order in the struct.
// A new field goes last, and is left at its default by a journal that lacks it. Any other change
// needs a new version, and an upgrade from the one before.
#define ARCBATT_RECORD(Type, ...) \
  [[maybe_unused]] auto stored(Type& v) { return std::tie(__VA_ARGS__); }

/// By name, as these come and go.
struct NamedStatistics {
  std::map<std::string, std::uint64_t> counters;
  std::map<std::string, engine::CallProfile> kernels;
  std::map<std::string, engine::CallProfile> primitives;
};

// clang-format off
ARCBATT_RECORD(arc::Grid, v.height, v.width, v.cells)
ARCBATT_RECORD(arc::Pair, v.input, v.output)
ARCBATT_RECORD(arc::Task, v.id, v.demos, v.test_inputs)
ARCBATT_RECORD(engine::SourceFile, v.path, v.text, v.is_one_program, v.task_id)
ARCBATT_RECORD(search::Marks, v.demos_right, v.grade, v.behaviour)
ARCBATT_RECORD(search::DifferScore, v.name, v.score)
ARCBATT_RECORD(search::Ancestry, v.founder, v.change, v.parents, v.generation, v.seed)
ARCBATT_RECORD(search::Entry, v.source, v.marks, v.size, v.cost, v.differs, v.ancestry)
ARCBATT_RECORD(search::Shelf, v.task, v.data, v.demos, v.entries)
ARCBATT_RECORD(Job, v.command, v.command_line, v.version, v.seed, v.settings, v.set.tasks,
               v.set.solutions, v.questions, v.solvers, v.kept, v.differs, v.outputs, v.shelves,
               v.finds, v.battery_size)
ARCBATT_RECORD(Beginning, v.primitives)
ARCBATT_RECORD(MemoryKills, v.boot, v.count)
ARCBATT_RECORD(DealtUnits, v.round, v.tasks, v.alone, v.shard)

ARCBATT_RECORD(engine::AttemptRecord, v.solver, v.evaluations, v.demos_right, v.stopped_at,
               v.cells_right, v.seconds, v.fault.line, v.fault.primitive, v.fault.reason, v.outcome)
ARCBATT_RECORD(engine::DemoRecord, v.cells_right, v.outcome)
ARCBATT_RECORD(engine::AttemptCounts, v.attempts, v.evaluations, v.failed, v.over_budget)
ARCBATT_RECORD(engine::PackedAttempts, v.size)
ARCBATT_RECORD(engine::TaskRecord, v.task, v.solver, v.timed_out, v.answers, v.runners_up,
               v.attempts, v.matrix, v.differ_scores, v.seconds, v.left_out, v.first_solver,
               v.is_partial, v.packed)

ARCBATT_RECORD(search::Candidate, v.source, v.stage, v.bits, v.demos_wrong, v.cells_right,
               v.answers, v.correction)
ARCBATT_RECORD(search::Record, v.task, v.round, v.budget, v.findings.candidates,
               v.findings.evaluations, v.findings.timed_out, v.seconds, v.next_solver,
               v.shard.index, v.shard.count)
ARCBATT_RECORD(io::RoundReport, v.tasks, v.evaluations, v.timed_out, v.seconds, v.fitted, v.score)

ARCBATT_RECORD(search::TaskProgress, v.candidates, v.evaluations, v.seconds)
ARCBATT_RECORD(io::GenerationReport, v.tasks, v.programs, v.evaluations, v.fitted, v.grade)
ARCBATT_RECORD(io::ExchangeReport, v.generation, v.migrants, v.cpu_seconds, v.seconds, v.fitted,
               v.score)
ARCBATT_RECORD(Checkpoint, v.result.shelves, v.result.found.tasks, v.result.generations,
               v.result.rounds, v.islands, v.evolution)
ARCBATT_RECORD(search::evolution::Migrant, v.task, v.fits, v.source, v.parent, v.ancestry)
ARCBATT_RECORD(Evolution, v.is_over, v.first, v.rows, v.finds, v.arrivals)
ARCBATT_RECORD(StoredIsland, v.task, v.bytes)

ARCBATT_RECORD(engine::CallProfile, v.calls, v.nanoseconds)
ARCBATT_RECORD(NamedStatistics, v.counters, v.kernels, v.primitives)
ARCBATT_RECORD(io::Phases, v.start_up, v.load, v.work, v.wait, v.gather)
ARCBATT_RECORD(io::Stretch, v.phase, v.start, v.end, v.busy, v.tasks)
ARCBATT_RECORD(io::RankReport, v.rank, v.host, v.cores, v.isa, v.device, v.device_note,
               v.collectives, v.phases, v.tasks, v.statistics, v.timeline)
ARCBATT_RECORD(Ending, v.is_finished, v.effort.ranks, v.effort.statistics,
               v.effort.lowering.lowered, v.effort.lowering.refused)

// An island is the search's own, and these may change freely: one that cannot be revived starts
// again from its shelf. They must hold all that a population's future depends on.
ARCBATT_RECORD(search::evolution::FlatNode, v.leaf, v.is_call, v.parts)
ARCBATT_RECORD(search::evolution::Strain, v.program.term, v.program.language, v.id, v.ancestry,
               v.allowance)
ARCBATT_RECORD(search::evolution::Given, v.term, v.grids, v.calls, v.bits, v.ticks)
ARCBATT_RECORD(search::evolution::Fitness, v.marks, v.mark, v.calls, v.bits, v.weight, v.cost,
               v.tries, v.has_given)
ARCBATT_RECORD(search::evolution::Member::Outcome, v.mark, v.fingerprint)
ARCBATT_RECORD(search::evolution::Member, v.strain, v.given, v.worth, v.family, v.fits, v.has_shape,
               v.outcomes, v.grids)
ARCBATT_RECORD(search::evolution::Population, v.task, v.random.state(), v.members, v.shelf,
               v.candidates, v.evaluations, v.generations, v.has_changed, v.programs.words(),
               v.programs.count(), v.probes.slots(), v.behaviours.slots())
ARCBATT_RECORD(Island, v.population, v.best, v.next, v.is_sown, v.seconds)
// clang-format on

template <class T>
concept ByteString = requires(T text) {
  text.data();
}
&&sizeof(typename T::value_type) == 1;
template <class T>
concept Dictionary = requires {
  typename T::mapped_type;
};
template <class T>
concept Nullable = requires(T value) {
  *value;
};

/// Calls `visit` with each counter's name and place.
template <class Statistics, class Visit>
void for_counters(Statistics& statistics, Visit visit) {
  for (const auto& [name, member] : io::kCounters) visit(name, statistics.*member);
  for (const auto& [name, member] : io::kTimers) visit(name, statistics.*member);
}

template <class T>
void put(CborWriter& out, const T& value) {
  if constexpr (std::is_same_v<T, search::Stage>) {
    put(out, search::stage_name(value));
  } else if constexpr (std::is_same_v<T, lang::Term>) {
    put(out, search::evolution::flattened(value));
  } else if constexpr (std::is_same_v<T, engine::Statistics>) {
    NamedStatistics named{{}, value.kernels, value.primitives};
    for_counters(value,
                 [&](const char* name, std::uint64_t count) { named.counters[name] = count; });
    put(out, named);
  } else if constexpr (std::is_same_v<T, bool>) {
    out.simple(value ? Simple::kTrue : Simple::kFalse);
  } else if constexpr (std::is_enum_v<T> || std::is_unsigned_v<T>) {
    out.head(Major::kUnsigned, static_cast<std::uint64_t>(value));
  } else if constexpr (std::is_integral_v<T>) {
    out.integer(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    out.real(value);
  } else if constexpr (ByteString<T>) {
    out.bytes(std::as_bytes(std::span(value)));
  } else if constexpr (Nullable<T>) {
    value ? put(out, *value) : out.simple(Simple::kNull);
  } else if constexpr (Dictionary<T>) {
    out.head(Major::kMap, value.size());
    for (const auto& [key, item] : value) {
      put(out, key);
      put(out, item);
    }
  } else if constexpr (std::ranges::range<T>) {
    out.head(Major::kArray, value.size());
    for (const auto& item : value) put(out, item);
  } else {
    const auto put_all = [&](const auto&... field) {
      out.head(Major::kArray, sizeof...(field));
      (put(out, field), ...);
    };
    std::apply(put_all, stored(const_cast<T&>(value)));
  }
}

/// One that this build lacks counts among the rules, as any program that was searched for could.
search::Stage stage_named(const std::string& name) {
  for (int n = 0; n < static_cast<int>(search::Stage::kEnd); ++n) {
    if (search::stage_name(static_cast<search::Stage>(n)) == name)
      return static_cast<search::Stage>(n);
  }
  return search::Stage::kRules;
}

template <class T>
void get(CborReader& in, T& value);

template <class T>
T next(CborReader& in) {
  T value = T();
  get(in, value);
  return value;
}

template <class T>
void get(CborReader& in, T& value) {
  if constexpr (std::is_same_v<T, search::Stage>) {
    value = stage_named(next<std::string>(in));
  } else if constexpr (std::is_same_v<T, lang::Term>) {
    const auto term =
        search::evolution::unflattened(next<std::vector<search::evolution::FlatNode>>(in));
    CborReader::expect(term.has_value());
    value = term.value_or(lang::Term());
  } else if constexpr (std::is_same_v<T, engine::Statistics>) {
    auto named = next<NamedStatistics>(in);
    for_counters(value,
                 [&](const char* name, std::uint64_t& count) { count = named.counters[name]; });
    value.kernels = std::move(named.kernels);
    value.primitives = std::move(named.primitives);
  } else if constexpr (std::is_same_v<T, bool>) {
    value = in.takes(Simple::kTrue);
    CborReader::expect(value || in.takes(Simple::kFalse));
  } else if constexpr (std::is_enum_v<T>) {
    value = static_cast<T>(next<std::underlying_type_t<T>>(in));
  } else if constexpr (std::is_integral_v<T>) {
    const bool is_negative = std::is_signed_v<T> && in.comes(Major::kNegative);
    const std::uint64_t number = in.head(is_negative ? Major::kNegative : Major::kUnsigned);
    CborReader::expect(std::in_range<T>(number));
    value = static_cast<T>(is_negative ? ~number : number);
  } else if constexpr (std::is_floating_point_v<T>) {
    in.real(value);
  } else if constexpr (ByteString<T>) {
    const std::span<const std::byte> bytes = in.bytes();
    value.resize(bytes.size());
    std::ranges::copy(bytes, std::as_writable_bytes(std::span(value)).begin());
  } else if constexpr (Nullable<T>) {
    using Item = std::remove_cvref_t<decltype(*value)>;
    if (in.takes(Simple::kNull)) return;
    if constexpr (requires { value.get(); }) {
      value = std::make_shared<const Item>(next<Item>(in));
    } else {
      value = next<Item>(in);
    }
  } else if constexpr (Dictionary<T>) {
    for (std::size_t left = in.length(Major::kMap); left > 0; --left) {
      get(in, value[next<typename T::key_type>(in)]);
    }
  } else if constexpr (requires { value.clear(); }) {
    // One at a time, so that a false length cannot claim much memory.
    value.clear();
    for (std::size_t left = in.length(Major::kArray); left > 0; --left)
      get(in, value.emplace_back());
  } else if constexpr (std::ranges::range<T>) {
    CborReader::expect(in.length(Major::kArray) == value.size());
    for (auto& item : value) get(in, item);
  } else {
    const auto get_all = [&](auto&... field) {
      const std::size_t count = in.length(Major::kArray);
      if (count > sizeof...(field)) throw InputError("the journal needs a newer arcbatt");
      std::size_t place = 0;
      ((place++ < count ? get(in, field) : void()), ...);
    };
    std::apply(get_all, stored(value));
  }
}

}  // namespace

template <class Payload>
Bytes encode(const Payload& payload) {
  CborWriter out;
  put(out, payload);
  return out.take();
}

template <class Payload>
Payload decode(std::span<const std::byte> bytes) {
  CborReader in(bytes);
  auto payload = next<Payload>(in);
  CborReader::expect(in.is_done());
  return payload;
}

#define ARCBATT_PAYLOAD(Type)         \
  template Bytes encode(const Type&); \
  template Type decode(std::span<const std::byte>);

ARCBATT_PAYLOAD(Job)
ARCBATT_PAYLOAD(Beginning)
ARCBATT_PAYLOAD(DealtUnits)
ARCBATT_PAYLOAD(Attempts)
ARCBATT_PAYLOAD(Findings)
ARCBATT_PAYLOAD(io::RoundReport)
ARCBATT_PAYLOAD(StoredIsland)
ARCBATT_PAYLOAD(Checkpoint)
ARCBATT_PAYLOAD(Ending)
ARCBATT_PAYLOAD(Evolution)
ARCBATT_PAYLOAD(Island)

}  // namespace arcbatt::jobs::journal
