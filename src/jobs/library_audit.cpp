#include "jobs/library_audit.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/input_error.hpp"
#include "base/input_files.hpp"
#include "base/text.hpp"
#include "io/library/shelf_json.hpp"
#include "io/library/store.hpp"
#include "io/program_file.hpp"
#include "io/program_list.hpp"
#include "lang/loader.hpp"
#include "lang/parser.hpp"
#include "search/library/rescoring.hpp"
#include "search/standalone.hpp"

namespace arcbatt::jobs {
namespace {

namespace fs = std::filesystem;

std::string difference(const std::string& what, std::uint32_t earned, std::uint32_t recorded) {
  return what + " is " + std::to_string(earned) + ", not " + std::to_string(recorded);
}

/// Gives `entry` what it earned, and returns the first thing that this changed.
std::string correct(search::Entry& entry, const search::Rescored& earned) {
  const search::Marks recorded = std::exchange(entry.marks, earned.marks);
  std::string why;
  if (earned.marks.demos_right != recorded.demos_right) {
    why = difference("the count of demos right", earned.marks.demos_right, recorded.demos_right);
  } else if (earned.marks.grade != recorded.grade) {
    why = difference("the grade", earned.marks.grade, recorded.grade);
  } else if (earned.marks != recorded) {
    why = "it gives other grids than those recorded";
  }
  auto next = earned.differs.begin();
  for (search::DifferScore& differ : entry.differs) {
    // Differs of one name pair up in order.
    auto same =
        std::ranges::find(next, earned.differs.end(), differ.name, &search::DifferScore::name);
    if (same == earned.differs.end()) {
      same = std::ranges::find(earned.differs, differ.name, &search::DifferScore::name);
    }
    if (same == earned.differs.end()) continue;
    if (why.empty() && *same != differ) why = difference(differ.name, same->score, differ.score);
    differ.score = same->score;
    next = same + 1;
  }
  return why;
}

void verify_shelf(search::Shelf& shelf, const arc::Task& task, engine::Differs& differs,
                  Audit& audit) {
  std::vector<search::Entry> loading;
  for (search::Entry& entry : std::exchange(shelf.entries, {})) {
    const search::Rescored earned = search::rescore(task, entry.source, differs);
    const std::string why = earned.rejection.empty() ? correct(entry, earned) : earned.rejection;
    if (why.empty()) {
      ++audit.passed;
    } else {
      audit.failures.push_back({shelf.task, io::hash_text(search::program_id(entry.source)), why});
    }
    if (earned.rejection.empty()) loading.push_back(std::move(entry));
  }
  shelf.add(std::move(loading));
}

/// tokpidjin's links are absolute, so they dangle in any copy of its tree.
std::string read_linked(const std::string& path) {
  std::error_code error;
  const fs::path target = fs::read_symlink(path, error);
  if (target.empty() || fs::exists(path, error)) return read_text(path, kSolverFileLimit);
  fs::path folder = fs::weakly_canonical(fs::absolute(path).parent_path(), error);
  for (; folder.has_filename(); folder = folder.parent_path()) {
    const fs::path moved = folder.parent_path() / "solver_md5" / target.filename();
    if (fs::exists(moved, error)) return read_text(moved, kSolverFileLimit);
  }
  throw InputError(path + ": the link dangles, and no solver_md5 folder above it holds " +
                   target.filename().string());
}

std::uint32_t calls_in(const lang::Expression& expression) {
  std::uint32_t calls = expression.form == lang::Expression::Form::kCall ? 1 : 0;
  for (const lang::Expression& part : expression.parts) calls += calls_in(part);
  return calls;
}

search::Entry entry_of(const engine::Solver& solver, const lang::File& file) {
  const auto line_of = [](const lang::Function& one) { return static_cast<int>(one.name.line); };
  search::Entry entry;
  entry.source =
      search::bare_source(file, *std::ranges::find(file.functions, solver.line, line_of));
  const lang::File bare = lang::parse_file(entry.source);
  entry.size = calls_in(bare.functions.at(0).result);
  for (const lang::Assignment& step : bare.functions[0].assignments)
    entry.size += calls_in(step.value);
  entry.ancestry.change = "import";
  entry.ancestry.founder = solver.name;
  if (solver.name == "solve") {
    entry.ancestry.founder = fs::path(solver.path).stem();
    // A file's name need not be UTF-8, as JSON must be.
    std::ranges::replace_if(
        entry.ancestry.founder, [](char c) { return c < ' ' || c > '~'; }, '_');
  }
  return entry;
}

class Importer {
 public:
  Importer(const io::TaskSet& set, engine::Differs& differs, Audit& audit,
           const io::LeaveOut& leave_out)
      : set_(set),
        differs_(differs),
        audit_(audit),
        leave_out_(leave_out),
        shelves_(io::shelves_for(set.tasks, {})) {}

  void add_file(const std::string& path) {
    std::string text;
    try {
      text = read_linked(path);
    } catch (const InputError& error) {
      return fail_file(path, cause_in(error.what(), path));
    }
    for (const auto& source : io::sources_in(path, std::move(text), leave_out_)) add_source(source);
  }

  std::vector<search::Shelf> shelves() && { return std::move(shelves_); }

 private:
  void add_source(const engine::SourceFile& source) {
    const std::string& path = source.path;
    const engine::Battery battery({&source, 1});
    for (const engine::Rejection& rejection : battery.rejections()) {
      if (rejection.name.empty() && !source.is_one_program) continue;
      const std::string task = io::own_task(rejection);
      if (is_given(task))
        audit_.failures.push_back({task, path, cause_in(rejection.message, path)});
    }
    if (source.is_one_program && battery.solvers().empty()) return;
    const lang::File file = engine::parse_source(source);
    if (file.functions.empty() && battery.solvers().empty())
      fail_file(path, "the file holds no function");
    for (const engine::Solver& solver : battery.solvers()) {
      if (!is_given(io::own_task(solver))) continue;
      if (battery.module().origin(solver.program).script) {
        audit_.failures.push_back({io::own_task(solver), path,
                                   solver.name + ": a library holds only straight-line solvers"});
      } else {
        add_solver(solver, file);
      }
    }
  }

  static std::string cause_in(const std::string& message, const std::string& path) {
    if (!message.starts_with(path + ":")) return message;
    return message.substr(message.find_first_not_of(' ', path.size() + 1));
  }

  /// Counts a program as skipped if its task is not.
  bool is_given(const std::string& task) {
    const bool is_found = io::find_task(set_, task).has_value();
    audit_.skipped += is_found ? 0 : 1;
    return is_found;
  }

  /// A file without a name to go by is for the task that a bare `solve` in it would have.
  void fail_file(const std::string& path, const std::string& why) {
    const engine::SourceFile stand_in{path, "def solve(I):\n    return I\n"};
    const std::string task = engine::Battery({&stand_in, 1}).solvers().at(0).task_id;
    if (is_given(task)) audit_.failures.push_back({task, path, why});
  }

  void add_solver(const engine::Solver& solver, const lang::File& file) {
    const std::size_t task = io::find_task(set_, io::own_task(solver)).value_or(0);
    search::Entry entry = entry_of(solver, file);
    search::Rescored earned = search::rescore(set_.tasks[task], entry.source, differs_);
    if (earned.marks.demos_right < set_.tasks[task].demos.size()) {
      // Evolution takes sets in ascending order, so only a solver that needs Python's keeps that.
      const std::string noted = lang::with_python_order(entry.source);
      search::Rescored again = search::rescore(set_.tasks[task], noted, differs_);
      if (again.marks.demos_right > earned.marks.demos_right) {
        entry.source = noted;
        earned = std::move(again);
      }
    }
    const std::string why = earned.rejection + earned.fault;
    if (why.empty()) {
      ++audit_.passed;
    } else {
      const bool is_bare = solver.name == "solve";
      audit_.failures.push_back(
          {set_.tasks[task].id, solver.path, is_bare ? why : solver.name + ": " + why});
    }
    if (!why.empty() && earned.marks.grade == 0) return;
    entry.marks = earned.marks;
    entry.differs = std::move(earned.differs);
    shelves_[task].add({std::move(entry)});
  }

  const io::TaskSet& set_;
  engine::Differs& differs_;
  Audit& audit_;
  const io::LeaveOut& leave_out_;
  std::vector<search::Shelf> shelves_;
};

}  // namespace

Audit verify_shelves(std::span<search::Shelf> shelves, const io::TaskSet& set,
                     engine::Differs& differs) {
  Audit audit;
  const std::vector<search::Shelf> wanted = io::shelves_for(set.tasks, {});
  for (search::Shelf& shelf : shelves) {
    const auto task = io::find_task(set, shelf.task);
    if (task && wanted[*task].data == shelf.data) {
      verify_shelf(shelf, set.tasks[*task], differs, audit);
    } else {
      audit.skipped += shelf.entries.size();
    }
  }
  if (audit.skipped > 0 && audit.passed + audit.failures.size() == 0) {
    throw InputError(
        "nothing to verify: no task of the library, with the same grids, is among the " +
        count_of(set.tasks.size(), "task") + " given");
  }
  return audit;
}

std::vector<search::Shelf> import_solvers(const std::vector<std::string>& paths,
                                          const io::TaskSet& set, engine::Differs& differs,
                                          Audit& audit, const io::LeaveOut& leave_out) {
  Importer importer(set, differs, audit, leave_out);
  for (const std::string& argument : paths) {
    if (io::is_library(argument)) {
      throw InputError(argument + ": this is a library; use `arcbatt library merge`");
    }
    for (const std::string& path : find_files(argument, {".py"})) importer.add_file(path);
  }
  if (audit.passed + audit.failures.size() == 0) {
    throw InputError("nothing to import: no solver's task is among the " +
                     count_of(set.tasks.size(), "task") + " given");
  }
  return std::move(importer).shelves();
}

}  // namespace arcbatt::jobs
