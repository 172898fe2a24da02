#include "cli/session.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "arc/input_error.hpp"
#include "cli/console.hpp"
#include "cli/interruption.hpp"
#include "cluster/group.hpp"
#include "cluster/journal/finding.hpp"
#include "io/output_file.hpp"

namespace arcbatt::cli {
namespace {

/// The ranks of a launcher that was killed live on for a moment, and rank 0 keeps its locks.
constexpr double kSecondsForOrphans = 10;

/// Where the job's journal could be, the default first.
std::vector<std::string> journal_places(const OutputPaths& outputs, const std::string& library) {
  std::vector<std::string> places{outputs.results, outputs.submission, library, outputs.programs};
  std::erase(places, "");
  return places;
}

}  // namespace

Session::Session(const Context& context, const JobArguments& arguments, OutputPaths outputs,
                 const std::string& library)
    : context_(context), arguments_(arguments), paths_(std::move(outputs)), library_(library) {
  context.world.start_watch(has_stop_signal, arguments.rank_timeout);
  context.world.on_root([&] {
    const std::vector<std::string> places = journal_places(paths_, library);
    if (places.empty() && arguments.journal.empty() && arguments.resume) {
      throw arc::InputError("--resume needs a journal: give an output file, or --journal FILE");
    }
    std::vector<io::Output> all = paths_.wanted();
    if (!arguments.journal.empty() || !places.empty()) {
      all.push_back(
          {arguments.journal.empty() ? cluster::journal::path_beside(places[0]) : arguments.journal,
           io::FileKind::kJournal});
      journal_path_ = all.back().path;
    }
    inputs_ = read_inputs(arguments, all);
    locks_ = lock_outputs(all, arguments.resume ? kSecondsForOrphans : 0, warn);
  });
}

void Session::open_journal(cluster::journal::Heading heading) {
  outputs_.emplace(paths_, inputs_.set, inputs_.questions, arguments_.resume, warn);
  if (journal_path_.empty()) return;
  const dsl::Budget& budget = arguments_.options.engine.budget;
  heading.settings.insert({{"--seed", std::to_string(arguments_.selection.seed)},
                           {"--battery", std::to_string(arguments_.battery)},
                           {"--max-work", std::to_string(budget.work)},
                           {"--max-memory", std::to_string(budget.memory)}});
  heading.primitives = cluster::journal::present_primitives();
  heading.command_line = context_.command_line;
  heading.version = context_.version;
  heading.seed = arguments_.selection.seed;
  heading.set = {inputs_.set.tasks, inputs_.set.solutions, {}};
  heading.questions = inputs_.questions;
  heading.solvers = inputs_.solvers->sources;
  heading.kept = inputs_.kept;
  heading.differs = inputs_.differs;
  std::error_code ignored;
  for (const std::string& place : journal_places(paths_, library_)) {
    heading.outputs.push_back(io::resolved_path(cluster::journal::path_beside(place)));
  }
  cluster::journal::Journal::Options options{journal_path_, arguments_.resume,
                                             [this] { return context_.seconds(); }, warn};
  for (std::size_t n = 0; n < heading.solvers.size() && !library_.empty(); ++n) {
    if (std::filesystem::equivalent(heading.solvers[n].path, library_, ignored)) {
      options.changing_file = n;
    }
  }
  if (arguments_.resume && arguments_.journal.empty()) {
    options.path = cluster::journal::find_journal(journal_path_, heading, options.changing_file,
                                                  locks_, kSecondsForOrphans);
  }
  journal_ = {options, std::move(heading)};
  if (options.path != journal_path_) warn("going on from this job's journal, " + options.path);
  if (options.changing_file && journal_.earlier() != nullptr) {
    const cluster::journal::Heading& then = journal_.heading();
    inputs_.solvers->sources = then.solvers;
    inputs_.solvers->battery = battery_of(then);
    inputs_.kept = then.kept;
  }
}

bool Session::has_work_left() {
  bool is_finished = journal_.is_finished();
  context_.world.everyone().broadcast(is_finished);
  note_job_has_begun();
  return !is_finished;
}

cluster::Job Session::job() {
  cluster::Job job = inputs_.job(arguments_);
  job.journal = &journal_;
  return job;
}

io::Provenance Session::provenance() const {
  return {context_.command_line, context_.version, arguments_.selection.seed, journal_.course()};
}

void Session::report(const std::string& summary) const {
  print(summary);
  if (!arguments_.json) say_written(written_);
}

void Session::close(bool is_endless) {
  if (journal_.is_finished() || is_endless) return journal_.deliver();
  warn(journal_.is_kept() ? "stopped early; go on with --resume" : "stopped early");
}

int Session::status() const {
  return context_.world.is_root() && !journal_.is_finished() ? kStoppedStatus : 0;
}

std::string setting_text(double number) {
  if (std::isinf(number)) return "not given";
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.15g", number);
  return text.data();
}

}  // namespace arcbatt::cli
