#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "bench/bench.hpp"
#include "cli/viewing.hpp"
#include "cluster/options.hpp"
#include "cluster/world.hpp"
#include "engine/attempts.hpp"
#include "io/task_set.hpp"
#include "jobs/evolve.hpp"
#include "jobs/solve.hpp"
#include "report/engine_report.hpp"

namespace arcbatt::cli {

/// The help or the version.
struct Notice {
  std::string text;
};

/// What `run`, `solve` and `evolve` share.
struct JobArguments {
  io::TaskSources tasks;
  io::Selection selection;
  std::vector<std::string> solvers;
  std::vector<std::string> differs;
  std::size_t battery = 0;  ///< The size of the sample of solvers; 0 for all.
  cluster::Options options;
  std::string output;
  std::string submission;
  std::string journal;
  bool resume = false;
  double rank_timeout = 600;  ///< In seconds; 0 for none.
  report::Detail detail;
  bool json = false;
};

struct RunArguments : JobArguments {
  engine::AttemptOptions attempts;
};

/// The files of a search's programs.
struct ProgramOutputs {
  std::string programs;
  std::string candidates;
  std::string steps;
  std::size_t top = 10;
};

struct SolveArguments : JobArguments, jobs::SolveOptions, ProgramOutputs {};

struct EvolveArguments : JobArguments, jobs::EvolveOptions {};

struct CheckArguments {
  io::TaskSources tasks;
  io::Selection selection;
  std::vector<std::string> solvers;
  int repeat = 1;
  std::string submission;
  engine::Options options;
  report::Detail detail;
  bool quiet = false;
  bool json = false;
};

struct LibraryArguments {
  enum class Action : std::uint8_t { kList, kMerge, kVerify, kPrune, kExport, kImport };

  Action action = Action::kList;
  std::string folder;
  std::vector<std::string> others;  ///< The libraries to merge into it.
  io::TaskSources tasks;
  io::Selection selection;
  std::vector<std::string> solvers;
  std::vector<std::string> differs;
  std::size_t keep = std::numeric_limits<std::size_t>::max();  ///< For each task.
  bool fits_only = false;
  bool all = false;
  bool arc_dsl = false;
  bool repair = false;
  std::string output;
  bool json = false;
};

struct JournalArguments : ProgramOutputs {
  std::string path;
  std::string output;
  std::string submission;
  bool json = false;
};

struct EvalArguments {
  std::optional<std::string> expression;
  bool dialect = false;
  engine::Options options;
};

struct InfoArguments {
  cluster::Options options;
  bool json = false;
};

struct BenchArguments {
  io::TaskSources tasks;
  io::Selection selection;
  std::vector<std::string> solvers;
  bench::Plan plan;
  engine::Options options;
  bool json = false;
};

using Command = std::variant<Notice, RunArguments, SolveArguments, EvolveArguments, CheckArguments,
                             EvalArguments, InfoArguments, BenchArguments, LibraryArguments,
                             JournalArguments, ShowArguments, ReportArguments, ScoreArguments,
                             MergeArguments, PrimitivesArguments>;

struct Context {
  cluster::World& world;
  std::string command_line;
  std::string version;
};

// Every rank calls one of these, and it returns the exit status.
int execute(const Context& context, const Notice& notice);
int execute(const Context& context, const RunArguments& arguments);
int execute(const Context& context, const SolveArguments& arguments);
int execute(const Context& context, const EvolveArguments& arguments);
int execute(const Context& context, const CheckArguments& arguments);
int execute(const Context& context, const EvalArguments& arguments);
int execute(const Context& context, const InfoArguments& arguments);
int execute(const Context& context, const BenchArguments& arguments);
int execute(const Context& context, const LibraryArguments& arguments);
int execute(const Context& context, const JournalArguments& arguments);
int execute(const Context& context, const ShowArguments& arguments);
int execute(const Context& context, const ReportArguments& arguments);
int execute(const Context& context, const ScoreArguments& arguments);
int execute(const Context& context, const MergeArguments& arguments);
int execute(const Context& context, const PrimitivesArguments& arguments);

}  // namespace arcbatt::cli
