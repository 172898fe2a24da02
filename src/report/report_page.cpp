// The page is fixed text around one JSON object, which its scripts draw.

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/printable.hpp"
#include "report/answers_report.hpp"
#include "report/job_report.hpp"
#include "report/report.hpp"

namespace arcbatt::report {
namespace {

using std::size_t;

constexpr std::string_view kFrame =
#include "embedded/report.html.inc"
    ;
constexpr std::string_view kStyle =
#include "embedded/report.css.inc"
    ;
constexpr std::string_view kScript =
#include "embedded/basics.js.inc"
#include "embedded/charts.js.inc"
#include "embedded/tasks.js.inc"
// This one starts the page, so it comes last.
#include "embedded/sections.js.inc"
    ;

constexpr size_t kSlowestSolvers = 12;
/// A wrong output can have a million cells.
constexpr size_t kMostOutputCells = size_t{128} * 128;

class PageData {
 public:
  explicit PageData(const Report& report) : report_(report) {}

  std::string json() && {
    add_run("run", report_.run);
    json_.key("tasks").begin_list();
    for (size_t task = 0; task < report_.tasks.size(); ++task) add_task(task);
    json_.end_list();
    add_positions("misses", report_.misses);
    if (report_.baseline) add_baseline(*report_.baseline);
    json_.key("programs").begin_list();
    for (const io::StoredProgram* program : programs_) {
      json_.begin_object();
      add_text("name", program->name);
      add_text("origin", program->origin);
      std::string source = program->source;
      std::erase(source, '\r');
      json_.key("source").text(printable(source, "\n\t")).end_object();
    }
    json_.end_list().key("warnings").begin_list();
    for (const std::string& warning : report_.warnings) json_.text(printable(warning));
    return json_.end_list().finish();
  }

 private:
  void add_text(std::string_view key, std::string_view text) {
    json_.key(printable(key)).text(printable(text));
  }

  /// JSON has no infinities, and seventeen digits would double a long timeline's size.
  void add_number(double number) {
    const double rounded = std::round(number * 1e8) / 1e8;
    json_.number(std::isfinite(rounded) ? rounded : 0);
  }

  /// As "width:letters".
  void add_grid(const char* key, const arc::Grid* grid) {
    if (grid == nullptr || grid->cells.empty()) return;
    std::string text = std::to_string(grid->width) + ":";
    for (const std::int8_t cell : grid->cells) text += letter_of(cell);
    json_.key(key).text(text);
  }

  void add_positions(const char* key, const std::vector<size_t>& positions) {
    json_.key(key).begin_list();
    for (const size_t position : positions) json_.count(position);
    json_.end_list();
  }

  /// Only the programs that the page shows go into it.
  void add_program(const io::StoredProgram& program) {
    const auto [at, is_new] = numbers_.try_emplace(&program, programs_.size());
    if (is_new) programs_.push_back(&program);
    json_.key("program").count(at->second);
  }

  void add_table(const std::string& name, const std::vector<io::StoredColumn>& columns) {
    json_.key(name).begin_object();
    for (const io::StoredColumn& column : columns) {
      json_.key(printable(column.name)).begin_list();
      if (const auto* numbers = std::get_if<std::vector<double>>(&column.values)) {
        for (const double number : *numbers) add_number(number);
      } else {
        for (const std::string& text : std::get<1>(column.values)) json_.text(printable(text));
      }
      json_.end_list();
    }
    json_.end_object();
  }

  void add_slowest_solvers(const io::StoredRun& run) {
    std::vector<size_t> order(run.kind == "run" ? run.programs.size() : 0);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](size_t row) { return run.programs[row].seconds; });
    order.resize(std::min(order.size(), kSlowestSolvers));
    std::vector<std::string> names;
    std::vector<double> seconds;
    for (const size_t row : order) {
      names.push_back(run.programs[row].name);
      seconds.push_back(run.programs[row].seconds);
    }
    add_table("solvers", {{"name", names}, {"seconds", seconds}});
  }

  void add_run(const char* key, const io::StoredRun& run) {
    json_.key(key).begin_object().key("kind").text(run.kind).key("tasks").count(run.tasks.size());
    add_text("path", run.path);
    for (const auto& [name, text] : run.texts) add_text(name, text);
    for (const auto& [name, number] : run.numbers) {
      json_.key(name);
      add_number(number);
    }
    add_score(json_, scoreboard_of(run));
    add_calibration(json_, calibration_of(run));
    for (const auto& [name, columns] : run.tables) add_table(name, columns);
    add_slowest_solvers(run);
    // When each task of `run` came in, what it added, and how far down the battery its fit was.
    json_.key("finishes").begin_list();
    for (const io::StoredTask& task : run.results) {
      if (run.kind != "run" || task.programs.empty()) continue;
      json_.begin_list();
      add_number(task.finished.value_or(run.numbers.at("seconds")));
      json_.number(task.score.share()).count(task.programs[0].program + 1).end_list();
    }
    json_.end_list().key("battery").count(run.programs.size()).end_object();
  }

  void add_result(const io::StoredRun& run, const io::StoredTask& task) {
    add_text("outcome", task.outcome);
    json_.key("solved").flag(is_solved(task)).key("seconds").number(task.seconds);
    json_.key("demos").count(task.demos).key("tests").count(task.score.outputs);
    json_.key("known").count(task.score.known).key("right").count(task.score.right);
    json_.key("answers").begin_list();
    for (const io::StoredAnswer& answer : task.answers) {
      json_.begin_object().key("test").count(answer.test).key("attempt").count(answer.attempt);
      add_grid("grid", &answer.grid);
      if (answer.confidence) json_.key("confidence").text(confidence_text(*answer.confidence));
      if (answer.confidence) json_.key("chance").number(*answer.confidence);
      if (answer.program) add_program(run.programs[*answer.program]);
      json_.end_object();
    }
    json_.end_list();
  }

  /// On the first test input that the program answers, or else on the first demo.
  void add_steps(const Replay& replay, size_t position) {
    const arc::Task& task = report_.run.tasks[position];
    if (replay.outputs.empty() || task.demos.empty()) return;
    const std::vector<io::StoredAnswer>& answers = report_.run.results[position].answers;
    const auto own = std::ranges::find_if(answers, [&](const io::StoredAnswer& answer) {
      return answer.program == replay.attempt.program;
    });
    const bool answers_none = own == answers.end();
    json_.key("traced").count(answers_none ? 0 : task.demos.size() + own->test);
    json_.key("steps").begin_list();
    for (const auto& [step, value] :
         pictured_steps(report_.run.programs[replay.attempt.program].source, task,
                        answers_none ? task.demos[0].input : task.test_inputs[own->test])) {
      json_.begin_object().key("depth").integer(step.depth);
      add_text("sentence", step.sentence);
      add_text("summary", value.summary);
      if (!value.drawings.empty() && value.drawings[0].grid.cells.size() <= kMostOutputCells) {
        add_grid("grid", &value.drawings[0].grid);
      }
      json_.end_object();
    }
    json_.end_list();
  }

  void add_replay(const Replay& replay, size_t task) {
    json_.begin_object();
    add_program(report_.run.programs[replay.attempt.program]);
    add_steps(replay, task);
    json_.key("outputs").begin_list();
    for (const Output& output : replay.outputs) {
      json_.begin_object();
      if (output.grid.cells.size() <= kMostOutputCells || output.objection.empty()) {
        add_grid("grid", &output.grid);
      }
      if (!output.objection.empty()) json_.key("why").text(output.objection);
      json_.end_object();
    }
    json_.end_list().end_object();
  }

  void add_task(size_t task) {
    const io::StoredRun& run = report_.run;
    json_.begin_object();
    add_text("id", run.tasks[task].id);
    add_result(run, run.results[task]);
    json_.key("pairs").begin_list();
    for (const TaskPair& exercise : pairs_of(run.tasks[task], run.solutions[task])) {
      json_.begin_object();
      add_grid("input", exercise.input);
      add_grid("expected", exercise.expected);
      json_.end_object();
    }
    json_.end_list().key("replays").begin_list();
    for (const Replay& replay : report_.tasks[task].replays) add_replay(replay, task);
    json_.end_list();
    if (const auto& miss = report_.tasks[task].miss) {
      json_.key("miss").begin_object().key("replay").count(miss->replay);
      json_.key("pair").count(miss->exercise).key("wrong").count(miss->wrong);
      json_.key("cells").count(miss->cells).end_object();
    }
    if (report_.baseline) add_earlier(*report_.baseline, task);
    json_.end_object();
  }

  void add_earlier(const Report::Baseline& baseline, size_t task) {
    const std::optional<size_t> position = baseline.comparison.earlier[task];
    if (!position) return;
    const io::StoredTask& earlier = baseline.run.results[*position];
    json_.key("earlier").begin_object();
    add_result(baseline.run, earlier);
    if (!earlier.programs.empty()) add_program(baseline.run.programs[earlier.programs[0].program]);
    json_.end_object();
  }

  void add_baseline(const Report::Baseline& baseline) {
    add_run("earlier", baseline.run);
    json_.key("changes").begin_object();
    add_positions("gained", baseline.comparison.gained);
    add_positions("lost", baseline.comparison.lost);
    add_positions("slowed", baseline.comparison.slowed);
    add_positions("quickened", baseline.comparison.quickened);
    json_.end_object()
        .key("slow_ratio")
        .number(kSlowRatio)
        .key("slow_seconds")
        .number(kSlowSeconds);
  }

  const Report& report_;
  io::JsonWriter json_;
  std::vector<const io::StoredProgram*> programs_;
  std::map<const io::StoredProgram*, size_t> numbers_;
};

/// Without a `<`, nothing in it can end its element or open a comment.
std::string inert(std::string_view json) {
  std::string text;
  text.reserve(json.size());
  for (const char& c : json)
    text += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  return text;
}

}  // namespace

std::string report_page(const Report& report) {
  const std::string data = inert(PageData(report).json());
  std::string page;
  std::string_view rest = kFrame;
  // In one pass over the frame, so that nothing which is put in is searched.
  for (const auto& [mark, part] :
       {std::pair<std::string_view, std::string_view>{"/*STYLE*/", kStyle},
        {"/*DATA*/", data},
        {"/*SCRIPT*/", kScript}}) {
    const size_t at = rest.find(mark);
    page.append(rest.substr(0, at)).append(part);
    rest.remove_prefix(at + mark.size());
  }
  return page.append(rest);
}

}  // namespace arcbatt::report
