#include "jobs/outputs.hpp"

#include <algorithm>
#include <utility>

#include "base/input_error.hpp"
#include "base/input_files.hpp"
#include "base/output_file.hpp"
#include "io/hdf5/reader.hpp"
#include "io/results/evolve_file.hpp"
#include "io/results/results_file.hpp"
#include "io/results/solve_file.hpp"

namespace arcbatt::jobs {
namespace {

using io::FileKind;

/// The last line of a text that an unfinished job wrote. It is white space, as Kaggle's format has
/// room for nothing else.
constexpr std::string_view kUnfinishedLine = " \t \n";

/// A task that could not be read has only stand-in answers, which are no match for earlier ones.
bool is_attempted(const io::TaskSet& set, const std::string& id) {
  const auto task = io::find_task(set, id);
  return task && !io::is_stand_in(set.tasks[*task]);
}

}  // namespace

std::vector<io::Output> OutputPaths::wanted() const {
  std::vector<io::Output> all{{results, FileKind::kResults},
                              {submission, FileKind::kSubmission},
                              {programs, FileKind::kPrograms}};
  std::erase_if(all, [](const io::Output& output) { return output.path.empty(); });
  return all;
}

Outputs::Outputs(const OutputPaths& paths, const io::TaskSet& set, const io::Questions& questions,
                 bool is_resumed, Warn warn)
    : questions_(questions), warn_(std::move(warn)) {
  for (const io::Output& output : paths.wanted()) {
    File& file = files_.emplace_back(File{output});
    file.is_own = io::kind_of_file(file.path) == FileKind::kNone;
    if (file.is_own) continue;
    try {
      if (file.kind == FileKind::kResults) read_results(file, set);
      if (file.kind == FileKind::kSubmission) read_submission(file, set);
      if (file.kind == FileKind::kPrograms) read_programs(file, set);
    } catch (const InputError&) {
      file.has_more = true;
    }
    file.is_own = is_resumed && !file.is_finished && !file.has_more;
  }
}

void Outputs::read_results(File& file, const io::TaskSet& set) {
  const io::Hdf5Reader earlier(file.path);
  file.is_finished = earlier.number_attribute("finished") != 0;
  const std::vector<std::string> ids = earlier.texts("tasks", "id");
  const std::vector<std::int64_t> demos = earlier.integers("tasks", "demos");
  for (std::size_t n = 0; n < std::min(ids.size(), demos.size()); ++n) {
    file.has_more = file.has_more || (demos[n] > 0 && !is_attempted(set, ids[n]));
  }
}

void Outputs::read_submission(File& file, const io::TaskSet& set) {
  const std::string text = read_text(file.path);
  file.is_finished = !text.ends_with(kUnfinishedLine);
  io::Submission earlier = io::parse_submission(file.path, text);
  // Otherwise it is for another set of tasks, whose entries would spoil this one's file.
  const bool has_all_tasks = std::ranges::all_of(
      questions_, [&](const auto& question) { return earlier.contains(question.first); });
  for (auto& [id, answers] : earlier) {
    if (is_attempted(set, id)) continue;
    const auto question = questions_.find(id);
    const bool belongs =
        question == questions_.end() ? has_all_tasks : answers.size() == 2 * question->second;
    if (belongs) other_answers_[id] = std::move(answers);
    file.has_more = file.has_more || !belongs;
  }
}

void Outputs::read_programs(File& file, const io::TaskSet& set) {
  std::string text = read_text(file.path);
  file.is_finished = !text.ends_with(kUnfinishedLine);
  if (!file.is_finished) text.resize(text.size() - kUnfinishedLine.size());
  std::optional<io::ProgramsByTask> parts = io::split_programs(text);
  file.has_more = !parts || io::kind_of_file(file.path) != FileKind::kPrograms;
  if (file.has_more) return;
  other_programs_ = std::move(*parts);
  std::erase_if(other_programs_, [&](const auto& one) { return is_attempted(set, one.first); });
}

template <class View>
std::vector<std::string> Outputs::write_all(const View& job, double seconds, Reach reach) {
  const bool is_finished = job.provenance.course.is_finished;
  const auto fill = [&](const OutputFile& draft, FileKind kind) {
    if (kind == FileKind::kResults) return io::write_results(draft, job, seconds);
    std::string text;
    if constexpr (std::is_same_v<View, io::Run>) {
      text = io::submission_text(questions_, job.set, job.result.records, other_answers_);
    } else if (kind == FileKind::kSubmission) {
      text = io::submission_text(questions_, job.set, job.summary.answers, other_answers_);
    } else {
      text = io::programs_text(job.set.tasks, job.summary.answers, other_programs_);
    }
    draft.write(text.append(is_finished ? "" : kUnfinishedLine));
  };

  std::vector<std::string> written;
  std::list<std::pair<File*, OutputFile>> waiting;
  // The texts go first: they are small, and worth having if the disk then fills.
  for (auto file = files_.rbegin(); file != files_.rend(); ++file) {
    if (!file->is_own && reach == Reach::kOwnFiles) continue;
    OutputFile& draft = waiting.emplace_back(&*file, file->path).second;
    fill(draft, file->kind);
    written.insert(written.begin(), file->path);
    if (!file->is_own) continue;
    draft.commit();
    waiting.pop_back();
  }
  for (auto& [file, draft] : waiting) {
    if (file->has_more || !is_finished) {
      warn_("the earlier " + file->path + " is now " + io::set_aside(file->path) + ", as " +
            (file->has_more ? "it holds what this job's does not" : "this job is not finished"));
    }
    draft.commit();
    file->is_own = true;
  }
  return written;
}

std::vector<std::string> Outputs::write(const Results& results, double seconds, Reach reach) {
  return std::visit([&](const auto& job) { return write_all(job, seconds, reach); }, results);
}

std::list<OutputLock> lock_outputs(const std::vector<io::Output>& outputs, double seconds,
                                   const Warn& warn) {
  std::list<OutputLock> locks;
  std::string unlocked;
  for (const io::Output& output : outputs) {
    if (!locks.emplace_back(output.path, seconds).is_held()) unlocked = output.path;
  }
  if (!unlocked.empty()) warn(no_locks_text(unlocked));
  return locks;
}

}  // namespace arcbatt::jobs
