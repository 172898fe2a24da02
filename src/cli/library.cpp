#include <algorithm>
#include <functional>
#include <map>

#include "base/input_error.hpp"
#include "base/input_files.hpp"
#include "base/output_lock.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "io/library/export.hpp"
#include "io/library/store.hpp"
#include "io/output_kind.hpp"
#include "report/library_report.hpp"

namespace arcbatt::cli {
namespace {

using Shelves = std::vector<search::Shelf>;

/// Whether a shelf is among those of `-i`, each of which must be in the library.
auto chosen_among(const Shelves& shelves, const LibraryArguments& arguments) {
  const std::vector<std::string>& ids = arguments.selection.ids;
  for (const std::string& id : ids) {
    if (std::ranges::find(shelves, id, &search::Shelf::task) != shelves.end()) continue;
    throw InputError("-i " + id + ": " + arguments.folder + " has no program for this task");
  }
  return [&ids](const search::Shelf& shelf) {
    return ids.empty() || std::ranges::find(ids, shelf.task) != ids.end();
  };
}

Shelves read_chosen(const LibraryArguments& arguments) {
  Shelves shelves = io::read_library(arguments.folder);
  std::erase_if(shelves, std::not_fn(chosen_among(shelves, arguments)));
  return shelves;
}

std::size_t count_only_in(const search::Shelf& shelf, const search::Shelf& other) {
  return std::ranges::count_if(shelf.entries, [&](const search::Entry& entry) {
    return std::ranges::find(other.entries, entry.source, &search::Entry::source) ==
           other.entries.end();
  });
}

/// Stores what `change` makes of the library. It may change shelves and append new ones.
template <class Change>
void rewrite(const std::string& folder, report::LibraryReport& report, Change change) {
  io::LibraryWriter writer(folder);
  if (!writer.is_locked()) warn(no_locks_text(folder));
  Shelves before = writer.read();
  report.shelves = before;
  change(report.shelves);
  before.resize(report.shelves.size());
  for (std::size_t n = 0; n < before.size(); ++n) {
    const search::Shelf& shelf = report.shelves[n];
    if (shelf.entries != before[n].entries) writer.replace(shelf);
    report.added += count_only_in(shelf, before[n]);
    report.removed += count_only_in(before[n], shelf);
  }
  report.was_written = true;
}

void add_shelves(const std::string& folder, Shelves offered, report::LibraryReport& report) {
  rewrite(folder, report, [&](Shelves& shelves) {
    std::map<std::string, std::size_t> places;
    for (std::size_t n = 0; n < shelves.size(); ++n) places[shelves[n].data] = n;
    for (search::Shelf& shelf : offered) {
      const auto [at, is_new] = places.try_emplace(shelf.data, shelves.size());
      if (is_new) shelves.push_back({shelf.task, shelf.data, shelf.demos, {}});
      shelves[at->second].add(std::move(shelf.entries));
    }
  });
}

void merge(const LibraryArguments& arguments, report::LibraryReport& report) {
  Shelves offered;
  for (const std::string& other : arguments.others) {
    for (search::Shelf& shelf : io::read_library(other)) offered.push_back(std::move(shelf));
  }
  add_shelves(arguments.folder, std::move(offered), report);
}

void prune(const LibraryArguments& arguments, report::LibraryReport& report) {
  // A writer would make a library that is not there.
  read_chosen(arguments);
  rewrite(arguments.folder, report, [&](Shelves& shelves) {
    const auto is_chosen = chosen_among(shelves, arguments);
    for (search::Shelf& shelf : shelves) {
      if (!is_chosen(shelf)) continue;
      std::erase_if(shelf.entries, [&](const search::Entry& entry) {
        return arguments.fits_only && !shelf.fits(entry);
      });
      shelf.entries.resize(std::min(shelf.entries.size(), arguments.keep));
    }
  });
}

/// `verify` and `import`.
void audit(const LibraryArguments& arguments, report::LibraryReport& report) {
  const io::TaskSet set = io::load_tasks(arguments.tasks, arguments.selection);
  std::vector<engine::SourceFile> files;
  files.reserve(arguments.differs.size());
  for (const std::string& path : arguments.differs)
    files.push_back({path, read_text(path, kSolverFileLimit)});
  engine::Differs differs(files, {});
  if (arguments.action == LibraryArguments::Action::kImport) {
    Shelves found = jobs::import_solvers(arguments.solvers, set, differs, report.audit.emplace(),
                                         arguments.tasks.leave_out);
    add_shelves(arguments.folder, std::move(found), report);
    return;
  }
  const auto verify = [&](Shelves& shelves) {
    report.audit = jobs::verify_shelves(shelves, set, differs);
  };
  report.shelves = io::read_library(arguments.folder);
  if (arguments.repair) {
    rewrite(arguments.folder, report, verify);
  } else {
    Shelves copy = report.shelves;
    verify(copy);
  }
}

void export_solvers(const LibraryArguments& arguments) {
  const io::Programs programs = arguments.all ? io::Programs::kDistinct : io::Programs::kFitting;
  const io::SolverText file =
      io::export_library(read_chosen(arguments), {programs, arguments.arc_dsl, arguments.keep});
  if (file.programs == 0) {
    throw InputError(arguments.folder + ": no program to export" +
                     (arguments.all ? "" : "; --all takes those that do not fit as well"));
  }
  if (arguments.output.empty()) return print(file.text);
  io::check_outputs({{arguments.output, io::FileKind::kExport}},
                    io::library_files(arguments.folder));
  io::write_output(arguments.output, file.text, warn);
  say_written({arguments.output + " (" + count_of(file.programs, "program") + ")"});
}

int run_action(const LibraryArguments& arguments) {
  using Action = LibraryArguments::Action;
  report::LibraryReport report;
  switch (arguments.action) {
    case Action::kList:
      report.shelves = read_chosen(arguments);
      report.listing = arguments.all ? report::Listing::kPrograms : report::Listing::kTasks;
      break;
    case Action::kMerge: merge(arguments, report); break;
    case Action::kPrune: prune(arguments, report); break;
    case Action::kVerify:
    case Action::kImport: audit(arguments, report); break;
    case Action::kExport: export_solvers(arguments); return 0;
  }
  print(arguments.json ? report::library_json(report) : report::library_text(report));
  return report.audit && !report.audit->failures.empty() && !report.was_written ? 1 : 0;
}

}  // namespace

int execute(const Context& context, const LibraryArguments& arguments) {
  int status = 0;
  context.world.on_root([&] { status = run_action(arguments); });
  return status;
}

}  // namespace arcbatt::cli
