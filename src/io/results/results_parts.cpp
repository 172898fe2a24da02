#include "io/results/results_parts.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/processor.hpp"
#include "base/text.hpp"
#include "io/results/measures.hpp"

namespace arcbatt::io {
namespace {

using std::size_t;

/// Raised when a name goes or changes its meaning, and not when one is added.
constexpr std::uint64_t kFormatVersion = 1;

std::string hardware_of(const Effort& effort) {
  if (effort.ranks.empty()) return "unknown";
  std::set<std::string> parts;
  for (const RankReport& rank : effort.ranks) {
    parts.insert(rank.isa);
    if (rank.device != "cpu") parts.insert(rank.device);
  }
  std::string text = processor_name() + ", " + count_of(effort.ranks.size(), "rank");
  for (const std::string& part : parts) text += ", " + part;
  return text;
}

void write_ranks(Hdf5File& file, const std::vector<RankReport>& ranks) {
  Hdf5Table table(ranks.size());
  table.column("rank", [&](size_t i) { return ranks[i].rank; })
      .column("host", [&](size_t i) { return ranks[i].host; })
      .column("cores", [&](size_t i) { return ranks[i].cores; })
      .column("isa", [&](size_t i) { return ranks[i].isa; })
      .column("device", [&](size_t i) { return ranks[i].device; })
      .column("device_note", [&](size_t i) { return ranks[i].device_note; })
      .column("collectives", [&](size_t i) { return ranks[i].collectives; })
      .column("tasks", [&](size_t i) { return ranks[i].tasks; });
  for (const Phase& phase : kPhases) {
    table.column(phase.first, [&](size_t i) { return ranks[i].phases.*phase.second; });
  }
  for (const Counter& timer : kTimers) {
    table.column(timer.first,
                 [&](size_t i) { return to_seconds(ranks[i].statistics.*timer.second); });
  }
  for (const Counter& counter : kCounters) {
    table.column(counter.first, [&](size_t i) { return ranks[i].statistics.*counter.second; });
  }
  file.table("ranks", table);
}

void write_timeline(Hdf5File& file, const std::vector<RankReport>& ranks) {
  constexpr std::array kNames{"start_up", "load", "work", "gather"};
  std::vector<std::pair<int, Stretch>> rows;
  for (const RankReport& rank : ranks) {
    if (rank.timeline.empty() || ranks[0].timeline.empty()) continue;
    // The ranks start at different moments, but finish joining one another at the same.
    const double lag = ranks[0].timeline[0].end - rank.timeline[0].end;
    for (Stretch stretch : rank.timeline) {
      stretch.start = std::max(stretch.start + lag, 0.0);
      stretch.end += lag;
      rows.emplace_back(rank.rank, stretch);
    }
  }
  Hdf5Table table(rows.size());
  table.column("rank", [&](size_t i) { return rows[i].first; })
      .column("phase", [&](size_t i) { return kNames[static_cast<size_t>(rows[i].second.phase)]; })
      .column("start", [&](size_t i) { return rows[i].second.start; })
      .column("end", [&](size_t i) { return rows[i].second.end; })
      .column("busy_seconds", [&](size_t i) { return rows[i].second.busy; })
      .column("tasks", [&](size_t i) { return rows[i].second.tasks; });
  file.table("timeline", table);
}

void write_calls(Hdf5File& file, const char* name,
                 const std::map<std::string, engine::CallProfile>& calls) {
  const std::vector<std::pair<std::string, engine::CallProfile>> rows(calls.begin(), calls.end());
  Hdf5Table table(rows.size());
  table.column("name", [&](size_t i) { return rows[i].first; })
      .column("calls", [&](size_t i) { return rows[i].second.calls; })
      .column("seconds", [&](size_t i) { return to_seconds(rows[i].second.nanoseconds); });
  file.table(name, table);
}

}  // namespace

void write_job(Hdf5File& file, const std::string& kind, const Provenance& provenance,
               const Effort& effort, const JobSummary& summary, double seconds) {
  file.attribute("format", std::string("arcbatt-results"));
  file.attribute("format_version", kFormatVersion);
  file.attribute("kind", kind);
  file.attribute("version", provenance.version);
  file.attribute("command", provenance.command);
  file.attribute("seed", provenance.seed);
  file.attribute("hardware", hardware_of(effort));
  file.attribute("data_hash", summary.data_hash);
  file.attribute("digest", summary.digest);
  file.attribute("fitted", summary.fitted);
  file.attribute("score", summary.board.score);
  file.attribute("evaluations", summary.evaluations);
  file.attribute("seconds", seconds);
  file.attribute("finished", std::uint64_t{provenance.course.is_finished ? 1U : 0U});
  file.attribute("runs", provenance.course.runs);
  write_ranks(file, effort.ranks);
  write_timeline(file, effort.ranks);
  write_calls(file, "kernels", effort.statistics.kernels);
  write_calls(file, "primitives", effort.statistics.primitives);
}

void write_grids(Hdf5File& file, const TaskSet& set) {
  struct Row {
    std::uint32_t task, pair;
    const char* role;
    const arc::Grid* grid;
    std::int64_t offset;
  };
  std::vector<Row> rows;
  std::int64_t size = 0;
  for (std::uint32_t task = 0; task < set.tasks.size(); ++task) {
    const auto add = [&](const char* role, std::uint32_t pair, const arc::Grid& grid) {
      rows.push_back({task, pair, role, &grid, size});
      size += std::ssize(grid.cells);
    };
    for (std::uint32_t demo = 0; const arc::Pair& pair : set.tasks[task].demos) {
      add("demo_input", demo, pair.input);
      add("demo_output", demo++, pair.output);
    }
    for (std::uint32_t test = 0; const arc::Grid& input : set.tasks[task].test_inputs) {
      add("test_input", test, input);
      if (const auto& output = set.solutions[task][test]) add("test_output", test, *output);
      ++test;
    }
  }
  Hdf5Table table(rows.size());
  table.column("task", [&](size_t i) { return rows[i].task; })
      .column("role", [&](size_t i) { return rows[i].role; })
      .column("pair", [&](size_t i) { return rows[i].pair; })
      .column("height", [&](size_t i) { return rows[i].grid->height; })
      .column("width", [&](size_t i) { return rows[i].grid->width; })
      .column("offset", [&](size_t i) { return rows[i].offset; });
  file.table("grids", table);

  std::vector<std::int8_t> cells;
  cells.reserve(size);
  for (const Row& row : rows) {
    cells.insert(cells.end(), row.grid->cells.begin(), row.grid->cells.end());
  }
  file.bytes("grid_cells", cells);
}

std::string task_outcome(bool fitted, bool timed_out, bool skipped) {
  if (fitted) return "fitted";
  if (skipped) return "skipped";
  return timed_out ? "timed_out" : "unfitted";
}

void add_score_columns(Hdf5Table& table, const TaskSet& set, const JobSummary& summary) {
  table.column("score", [&](size_t i) { return summary.scores[i].share(); })
      .column("demos", [&](size_t i) { return set.tasks[i].demos.size(); })
      .column("tests", [&](size_t i) { return summary.scores[i].outputs; })
      .column("tests_known", [&](size_t i) { return summary.scores[i].known; })
      .column("tests_right", [&](size_t i) { return summary.scores[i].right; });
}

void AnswerRows::add(std::uint32_t task, std::uint32_t attempt, std::span<const arc::Grid> grids) {
  std::uint32_t test = 0;
  for (const arc::Grid& grid : grids) {
    rows_.push_back({task, test++, attempt, grid.height, grid.width, std::ssize(cells_)});
    cells_.insert(cells_.end(), grid.cells.begin(), grid.cells.end());
  }
}

Hdf5Table AnswerRows::table() const {
  Hdf5Table table(rows_.size());
  table.column("task", [this](size_t i) { return rows_[i].task; })
      .column("test", [this](size_t i) { return rows_[i].test; })
      .column("attempt", [this](size_t i) { return rows_[i].attempt; })
      .column("height", [this](size_t i) { return rows_[i].height; })
      .column("width", [this](size_t i) { return rows_[i].width; })
      .column("offset", [this](size_t i) { return rows_[i].offset; });
  return table;
}

}  // namespace arcbatt::io
