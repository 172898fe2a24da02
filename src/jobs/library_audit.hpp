#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "engine/differs.hpp"
#include "io/task_set.hpp"
#include "search/library/entry.hpp"

// Runs programs to find what they earn: those of a library, and those on their way into one.
namespace arcbatt::jobs {

/// How many programs passed a check, and why the others failed.
struct Audit {
  struct Failure {
    std::string task;
    std::string program;  ///< A stored program's ID, or a path.
    std::string why;
  };

  std::size_t passed = 0;
  std::size_t skipped = 0;  ///< Programs whose task was not given.
  std::vector<Failure> failures;
};

/// Corrects the scores in `shelves`, and drops the programs that do not load. Each of these is a
/// failure. Of the differs' scores, only those that `differs` names are checked.
Audit verify_shelves(std::span<search::Shelf> shelves, const io::TaskSet& set,
                     engine::Differs& differs);

/// Scores each solver under `paths` on its own task, and returns a shelf for each task. A link
/// that dangles leads to the file of its name in the nearest `solver_md5` folder.
std::vector<search::Shelf> import_solvers(const std::vector<std::string>& paths,
                                          const io::TaskSet& set, engine::Differs& differs,
                                          Audit& audit, const io::LeaveOut& leave_out = {});

}  // namespace arcbatt::jobs
