#include "jobs/session.hpp"

#include <filesystem>
#include <utility>

#include "base/input_error.hpp"
#include "base/output_file.hpp"
#include "jobs/driver.hpp"
#include "jobs/journal/finding.hpp"

namespace arcbatt::jobs {
namespace {

/// The ranks of a launcher that was killed live on for a moment, and rank 0 keeps its locks.
constexpr double kSecondsForOrphans = 10;

/// The solver file that is the job's own library, and so changes as the job goes on.
std::optional<std::size_t> own_library(const Job& job, const std::string& library) {
  std::error_code ignored;
  for (std::size_t n = 0; n < job.solvers.size() && !library.empty(); ++n) {
    if (std::filesystem::equivalent(job.solvers[n].path, library, ignored)) return n;
  }
  return std::nullopt;
}

}  // namespace

Session::Session(cluster::World& world, Options options)
    : world_(world), options_(std::move(options)) {}

void Session::open(Job job, engine::Battery battery, const std::vector<std::string>& inputs,
                   Policy& policy) {
  const OutputPaths& paths = options_.outputs;
  std::string journal = options_.journal;
  for (const std::string& output : {paths.results, paths.submission, options_.library,
                                    paths.programs, paths.candidates, paths.steps}) {
    if (output.empty()) continue;
    const std::string beside = journal::path_beside(output);
    if (journal.empty()) journal = beside;
    job.outputs.push_back(resolved_path(beside));
  }
  if (journal.empty() && options_.resumes) {
    throw InputError("--resume needs a journal: give an output file, or --journal FILE");
  }
  std::vector<io::Output> files = paths.wanted();
  if (!journal.empty()) files.push_back({journal, io::FileKind::kJournal});
  io::check_outputs(files, inputs);
  locks_ = lock_outputs(files, options_.resumes ? kSecondsForOrphans : 0, options_.warn);

  job.battery_size = battery_.emplace(std::move(battery)).solvers().size();
  policy.describe(job);
  open_journal(journal, std::move(job), policy);
  outputs_.emplace(paths, state_.job.set, state_.job.questions, state_.runs > 0, options_.warn);
}

void Session::open_journal(const std::string& usual, Job job, Policy& policy) {
  const std::optional<std::size_t> library = own_library(job, options_.library);
  std::string path = usual;
  if (options_.resumes && options_.journal.empty()) {
    path = journal::find_journal(usual, job, library, locks_, kSecondsForOrphans);
  }
  journal_ = journal::Journal({path, job.outputs, [this] { return seconds(); }, options_.warn});
  std::optional<JobState> earlier = journal_.read(options_.resumes);
  if (!earlier) {
    state_ = JobState(std::move(job), &*battery_);
    return;
  }
  state_ = std::move(*earlier);
  Job& then = state_.job;
  if (inherit_solvers(then, job, library)) battery_ = battery_of(job);
  if (const std::string text = differences(then, job); !text.empty()) {
    throw InputError(path + ": cannot resume, as this is not the same job: " + text);
  }
  if (path != usual) options_.warn("going on from this job's journal, " + path);
  state_.earlier_seconds = state_.seconds;
  // The files may have moved.
  then.command_line = job.command_line;
  then.version = job.version;
  then.solvers = std::move(job.solvers);
  then.kept = std::move(job.kept);
  then.differs = std::move(job.differs);
  then.battery_size = battery_->solvers().size();
  if (then.command == Command::kRun) state_.run.solvers = battery_->solvers();
  policy.resume(state_);
}

bool Session::run(Policy& policy, DriverOptions options, ShowProgress progress,
                  const Report& report) {
  const auto write_and_report = [&] {
    const double worked = seconds();
    const bool has_work = state_.is_finished || state_.has_work;
    state_.with_results(worked, [&](const Results& results) {
      const std::vector<std::string> written = outputs_->write(
          results, worked, has_work ? Outputs::Reach::kAllFiles : Outputs::Reach::kOwnFiles);
      report(results, {seconds() - worked, seconds()}, written);
    });
  };
  Driver::Hooks hooks{std::move(progress), {}, write_and_report};
  if (!options_.outputs.wanted().empty()) hooks.save = [this] { save_meanwhile(); };
  if (outputs_ && state_.job.command == Command::kSolve) {
    options.writing_seconds = outputs_->rewriting_seconds(state_.job.set.tasks.size());
  }
  Driver(world_, state_, battery_ ? &*battery_ : nullptr, journal_, std::move(options), hooks)
      .run(policy);

  bool is_over = true;
  world_.on_root([&] {
    is_over = state_.is_finished || policy.is_endless();
    if (is_over) return journal_.deliver(state_);
    options_.warn(journal_.is_kept() ? "stopped early; go on with --resume" : "stopped early");
  });
  return is_over;
}

/// A full disk now need not end the job: there may be room at its end.
void Session::save_meanwhile() {
  const bool had_failed = std::exchange(has_failed_to_save_, false);
  try {
    state_.with_results(seconds(), [this](const Results& results) {
      outputs_->write(results, seconds(), Outputs::Reach::kOwnFiles);
    });
  } catch (const InputError& error) {
    if (!had_failed) options_.warn(error.what());
    has_failed_to_save_ = true;
  }
}

}  // namespace arcbatt::jobs
