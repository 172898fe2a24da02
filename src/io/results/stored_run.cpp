#include "io/results/stored_run.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/records.hpp"

namespace arcbatt::io {
namespace {

using std::size_t;

constexpr double kLatestFormat = 1;
/// The attempts can number hundreds of millions, so they are read this many at a time.
constexpr size_t kBlockRows = size_t{1} << 16;
/// More demos or test inputs than any task has.
constexpr size_t kMostPairs = size_t{1} << 24;

class ResultsReader {
 public:
  explicit ResultsReader(const std::string& path) : file_(path) { run_.path = path; }

  StoredRun read(size_t most_misses) && {
    read_attributes();
    read_tasks();
    if (run_.has_grids) read_grids();
    read_sources();
    if (run_.kind == "run") {
      read_solvers();
      read_misses(most_misses);
    } else {
      read_programs();
    }
    read_answers();
    for (const char* name : {"ranks", "timeline", "kernels", "primitives", "rounds", "history"}) {
      if (file_.has(name)) run_.tables[name] = file_.table(name);
    }
    return std::move(run_);
  }

 private:
  /// A column of whole numbers, each from 0 to before `end`.
  [[nodiscard]] std::vector<size_t> below(size_t end, const char* table, const char* column,
                                          Hdf5Reader::Rows rows = Hdf5Reader::kAll) const {
    std::vector<size_t> values;
    for (const std::int64_t value : file_.integers(table, column, rows)) {
      if (value < 0 || std::cmp_greater_equal(value, end)) {
        out_of_range(table, column, rows.first + values.size());
      }
      values.push_back(static_cast<size_t>(value));
    }
    return values;
  }

  [[noreturn]] void out_of_range(const char* table, const char* column, size_t row) const {
    file_.fail(std::string("the column ") + table + "." + column + " is out of range in row " +
               std::to_string(row));
  }

  void read_attributes() {
    if (!file_.has_attribute("format") || file_.text_attribute("format") != "arcbatt-results") {
      file_.fail("not a results file of arcbatt");
    }
    if (file_.number_attribute("format_version") > kLatestFormat) {
      file_.fail("its format is newer than this arcbatt reads");
    }
    run_.kind = file_.has_attribute("kind") ? file_.text_attribute("kind") : "run";
    if (run_.kind != "run" && run_.kind != "solve" && run_.kind != "evolve") {
      file_.fail("its kind is not run, solve or evolve");
    }
    for (const char* name : {"version", "command", "hardware", "digest", "data_hash"}) {
      run_.texts[name] = file_.text_attribute(name);
    }
    for (const char* name : {"fitted", "evaluations", "seconds"}) {
      run_.numbers[name] = file_.number_attribute(name);
    }
    run_.is_finished = !file_.has_attribute("finished") || file_.number_attribute("finished") != 0;
    run_.has_grids = file_.has("grids");
    run_.has_matrix = file_.has("matrix") && file_.rows("matrix") > 0;
  }

  void read_tasks() {
    const std::vector<std::string> ids = file_.texts("tasks", "id");
    if (ids.empty()) file_.fail("it holds no tasks");
    const std::vector<std::string> outcomes = file_.texts("tasks", "outcome");
    const std::vector<size_t> demos = below(kMostPairs, "tasks", "demos");
    const std::vector<size_t> tests = below(kMostPairs, "tasks", "tests");
    const std::vector<size_t> known = below(kMostPairs, "tasks", "tests_known");
    const std::vector<size_t> right = below(kMostPairs, "tasks", "tests_right");
    const std::vector<double> seconds = file_.numbers("tasks", "seconds");
    std::vector<double> finished;
    if (file_.has("tasks", "finished")) finished = file_.numbers("tasks", "finished");
    run_.solutions.resize(ids.size());
    for (size_t n = 0; n < ids.size(); ++n) {
      run_.tasks.push_back({ids[n], {}, {}});
      StoredTask& task = run_.results.emplace_back();
      task.outcome = outcomes[n];
      task.score = {tests[n], known[n], right[n]};
      task.demos = demos[n];
      task.seconds = std::isfinite(seconds[n]) ? seconds[n] : 0;
      if (!finished.empty()) task.finished = finished[n];
    }
  }

  /// The grids that the rows of `table` point to.
  [[nodiscard]] std::vector<arc::Grid> grids_of(const char* table, const char* dataset) const {
    const std::vector<std::int8_t> cells = file_.bytes(dataset);
    const size_t end = std::min<size_t>(cells.size() + 1, INT32_MAX);
    const std::vector<size_t> heights = below(end, table, "height");
    const std::vector<size_t> widths = below(end, table, "width");
    const std::vector<size_t> offsets = below(cells.size() + 1, table, "offset");
    std::vector<arc::Grid> grids;
    for (size_t row = 0, taken = 0; row < offsets.size(); ++row) {
      const size_t size = heights[row] * widths[row];
      taken += size;
      if (size == 0 || offsets[row] + size > cells.size() || taken > cells.size()) {
        out_of_range(table, "offset", row);
      }
      const std::int8_t* first = cells.data() + offsets[row];
      grids.push_back(
          {static_cast<int>(heights[row]), static_cast<int>(widths[row]), {first, first + size}});
      if (!arc::is_picture(grids.back())) {
        file_.fail(std::string("the dataset ") + dataset + " holds what is not a colour");
      }
    }
    return grids;
  }

  /// The rows of a task come in order, each output after its input.
  void read_grids() {
    std::vector<arc::Grid> grids = grids_of("grids", "grid_cells");
    const std::vector<size_t> tasks = below(run_.tasks.size(), "grids", "task");
    const std::vector<std::string> roles = file_.texts("grids", "role");
    for (size_t row = 0; row < grids.size(); ++row) {
      arc::Task& task = run_.tasks[tasks[row]];
      arc::Solution& solution = run_.solutions[tasks[row]];
      if (roles[row] == "demo_input") {
        task.demos.push_back({std::move(grids[row]), {}});
      } else if (roles[row] == "demo_output" && !task.demos.empty()) {
        task.demos.back().output = std::move(grids[row]);
      } else if (roles[row] == "test_input") {
        task.test_inputs.push_back(std::move(grids[row]));
        solution.emplace_back();
      } else if (roles[row] == "test_output" && !solution.empty()) {
        solution.back() = std::move(grids[row]);
      } else {
        out_of_range("grids", "role", row);
      }
    }
    const auto lacks_output = [](const arc::Pair& pair) { return pair.output.cells.empty(); };
    for (size_t n = 0; n < run_.tasks.size(); ++n) {
      const arc::Task& task = run_.tasks[n];
      if (task.demos.size() != run_.results[n].demos ||
          task.test_inputs.size() != run_.results[n].score.outputs ||
          std::ranges::any_of(task.demos, lacks_output)) {
        file_.fail("the table grids does not hold the pairs of task " + task.id);
      }
    }
  }

  void read_sources() {
    const char* table = run_.kind == "run" ? "solvers" : "programs";
    std::vector<std::string> sources = file_.strings("sources");
    std::vector<std::string> names = file_.texts(table, "name");
    if (sources.size() != names.size()) {
      file_.fail(std::string("the dataset sources does not match the table ") + table);
    }
    for (size_t n = 0; n < names.size(); ++n) {
      run_.programs.push_back({std::move(names[n]), {}, std::move(sources[n])});
    }
  }

  void read_solvers() {
    const std::vector<std::string> paths = file_.texts("solvers", "path");
    const std::vector<std::int64_t> lines = file_.integers("solvers", "line");
    const std::vector<double> seconds = file_.numbers("solvers", "seconds");
    for (size_t n = 0; n < paths.size(); ++n) {
      run_.programs[n].origin.append(paths[n]).append(":").append(std::to_string(lines[n]));
      run_.programs[n].seconds = std::isfinite(seconds[n]) ? seconds[n] : 0;
    }
    const std::vector<std::int64_t> fits = file_.integers("tasks", "solver");
    for (size_t n = 0; n < fits.size(); ++n) {
      if (fits[n] < 0) continue;
      if (fits[n] >= std::ssize(paths)) out_of_range("tasks", "solver", n);
      run_.results[n].programs.push_back({static_cast<size_t>(fits[n]), run_.results[n].demos, 1});
    }
  }

  void read_programs() {
    const std::vector<size_t> tasks = below(run_.tasks.size(), "programs", "task");
    const std::vector<size_t> wrong = below(SIZE_MAX, "programs", "demos_wrong");
    const std::vector<double> cells = file_.numbers("programs", "cells_right");
    const std::vector<std::string> stages = file_.texts("programs", "stage");
    for (size_t n = 0; n < tasks.size(); ++n) {
      StoredTask& task = run_.results[tasks[n]];
      run_.programs[n].origin = stages[n];
      task.programs.push_back({n, task.demos - std::min(wrong[n], task.demos), cells[n]});
    }
  }

  static void keep_best(std::vector<StoredAttempt>& attempts, size_t room) {
    std::ranges::stable_sort(attempts, std::greater(), [](const StoredAttempt& attempt) {
      return std::pair(attempt.demos_right, attempt.cells_right);
    });
    attempts.resize(std::min(attempts.size(), room));
  }

  void read_misses(size_t most) {
    const auto unfitted = static_cast<size_t>(std::ranges::count_if(
        run_.results, [](const StoredTask& task) { return task.programs.empty(); }));
    if (unfitted == 0 || most == 0) return;
    const size_t room = std::max<size_t>(most / unfitted, 1);
    for (size_t first = 0, end = file_.rows("attempts"); first < end; first += kBlockRows) {
      const Hdf5Reader::Rows block{first, kBlockRows};
      const std::vector<size_t> tasks = below(run_.tasks.size(), "attempts", "task", block);
      const std::vector<size_t> solvers = below(run_.programs.size(), "attempts", "solver", block);
      const std::vector<size_t> outcomes = below(UINT8_MAX, "attempts", "outcome", block);
      const std::vector<size_t> right = below(kMostPairs, "attempts", "demos_right", block);
      const std::vector<double> cells = file_.numbers("attempts", "cells_right", block);
      for (size_t n = 0; n < tasks.size(); ++n) {
        StoredTask& task = run_.results[tasks[n]];
        const auto outcome = static_cast<engine::Outcome>(outcomes[n]);
        const bool ran =
            outcome == engine::Outcome::kWrong || outcome == engine::Outcome::kNoAnswer;
        if (!ran || !task.programs.empty()) continue;
        task.misses.push_back({solvers[n], right[n], std::isfinite(cells[n]) ? cells[n] : 0});
        if (task.misses.size() > 2 * room) keep_best(task.misses, room);
      }
    }
    for (StoredTask& task : run_.results) keep_best(task.misses, room);
  }

  void read_answers() {
    std::vector<arc::Grid> grids = grids_of("answers", "answer_cells");
    const std::vector<size_t> tasks = below(run_.tasks.size(), "answers", "task");
    const std::vector<size_t> tests = below(kMostPairs, "answers", "test");
    const std::vector<size_t> attempts = below(3, "answers", "attempt");
    std::vector<size_t> programs;
    if (run_.kind != "run") programs = below(run_.programs.size(), "answers", "program");
    std::vector<double> confidences;
    if (file_.has("answers", "confidence")) confidences = file_.numbers("answers", "confidence");
    for (size_t row = 0; row < grids.size(); ++row) {
      StoredTask& task = run_.results[tasks[row]];
      if (tests[row] >= task.score.outputs) out_of_range("answers", "test", row);
      StoredAnswer answer{tests[row], static_cast<int>(attempts[row]), std::move(grids[row]), {}};
      if (!programs.empty()) {
        answer.program = programs[row];
      } else if (answer.attempt == 1 && !task.programs.empty()) {
        answer.program = task.programs[0].program;
      }
      if (!confidences.empty()) {
        const bool is_chance = confidences[row] >= 0 && confidences[row] <= 1;
        if (!is_chance) out_of_range("answers", "confidence", row);
        answer.confidence = confidences[row];
      }
      task.answers.push_back(std::move(answer));
    }
  }

  Hdf5Reader file_;
  StoredRun run_;
};

}  // namespace

StoredRun read_results(const std::string& path, size_t most_misses) {
  return ResultsReader(path).read(most_misses);
}

}  // namespace arcbatt::io
