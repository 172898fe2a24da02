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

/// Moves the entries of the tasks that are not attempted to `others`. One has `each` items for a
/// test input. Returns whether all belong in this job's file.
template <class Entries>
bool take_others(Entries earlier, std::size_t each, const io::TaskSet& set,
                 const io::Questions& questions, Entries& others) {
  // Otherwise it is for another set of tasks, whose entries would spoil this one's file.
  const bool has_all_tasks = std::ranges::all_of(
      questions, [&](const auto& question) { return earlier.contains(question.first); });
  bool all_belong = true;
  for (auto& [id, answers] : earlier) {
    if (is_attempted(set, id)) continue;
    const auto question = questions.find(id);
    const bool belongs =
        question == questions.end() ? has_all_tasks : answers.size() == each * question->second;
    if (belongs) others[id] = std::move(answers);
    all_belong = all_belong && belongs;
  }
  return all_belong;
}

/// Unpacking them all would keep the ranks waiting for rank 0, so it is left to the job's end.
template <class View>
bool has_packed_attempts(const View& job) {
  if constexpr (std::is_same_v<View, io::Run>) {
    return std::ranges::any_of(job.result.records,
                               [](const auto& record) { return !record.packed.empty(); });
  } else {
    return false;
  }
}

}  // namespace

std::vector<io::Output> OutputPaths::wanted() const {
  std::vector<io::Output> all{{results, FileKind::kResults},
                              {submission, FileKind::kSubmission},
                              {programs, FileKind::kPrograms},
                              {candidates, FileKind::kCandidates},
                              {steps, FileKind::kSteps}};
  std::erase_if(all, [](const io::Output& output) { return output.path.empty(); });
  return all;
}

Outputs::Outputs(const OutputPaths& paths, const io::TaskSet& set, const io::Questions& questions,
                 bool is_resumed, Warn warn)
    : questions_(questions), warn_(std::move(warn)), top_(paths.top) {
  for (const io::Output& output : paths.wanted()) {
    File& file = files_.emplace_back(File{output});
    file.is_own = io::kind_of_file(file.path) == FileKind::kNone;
    if (file.is_own) continue;
    try {
      if (file.kind == FileKind::kResults) read_results(file, set);
      if (file.kind == FileKind::kSubmission) read_submission(file, set);
      if (file.kind == FileKind::kPrograms) read_programs(file, set);
      if (file.kind == FileKind::kCandidates) read_candidates(file, set);
      if (file.kind == FileKind::kSteps) read_steps(file, set);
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
  file.has_more =
      !take_others(io::parse_submission(file.path, text), 2, set, questions_, other_answers_);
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

void Outputs::read_candidates(File& file, const io::TaskSet& set) {
  const std::string text = read_text(file.path);
  file.is_finished = !text.ends_with(kUnfinishedLine);
  file.has_more =
      io::kind_of_file(file.path) != FileKind::kCandidates ||
      !take_others(io::parse_candidates(file.path, text), 1, set, questions_, other_candidates_);
}

void Outputs::read_steps(File& file, const io::TaskSet& set) {
  const std::string text = read_text(file.path);
  file.is_finished = !text.ends_with(kUnfinishedLine);
  file.has_more = io::kind_of_file(file.path) != FileKind::kSteps;
  if (file.has_more) return;
  other_steps_ = io::parse_steps(file.path, text);
  std::erase_if(other_steps_, [&](const auto& one) { return is_attempted(set, one.first); });
}

std::string Outputs::text_of(FileKind /*kind*/, const io::Run& run) const {
  return io::submission_text(questions_, run.set, run.result.records, other_answers_);
}

std::string Outputs::text_of(FileKind kind, const io::Evolve& evolve) {
  return text_of(kind, {evolve.set, evolve.result.found, evolve.summary, evolve.provenance});
}

std::string Outputs::text_of(FileKind kind, const io::Solve& solve) {
  const std::vector<arc::Task>& tasks = solve.set.tasks;
  const std::vector<search::Answers>& answers = solve.summary.answers;
  if (kind == FileKind::kSubmission) {
    return io::submission_text(questions_, solve.set, answers, other_answers_);
  }
  if (kind == FileKind::kPrograms) return io::programs_text(tasks, answers, other_programs_);
  if (kind == FileKind::kCandidates) {
    io::AnswerSheet sheet = other_candidates_;
    for (std::size_t n = 0; n < tasks.size(); ++n) {
      sheet.try_emplace(tasks[n].id, io::given_answers(readable_.of(solve, n, top_), top_));
    }
    for (const auto& [id, tests] : questions_) {
      sheet.try_emplace(id, tests, std::vector{io::GivenAnswer{io::blank_answer(), 0}});
    }
    return io::candidates_text(sheet);
  }
  io::StepsByTask lines = other_steps_;
  for (std::size_t n = 0; n < tasks.size(); ++n) {
    const search::Candidate* program = io::solving_program(answers[n], solve.set.solutions[n]);
    if (program != nullptr) lines[tasks[n].id] = io::steps_line(tasks[n], answers[n], *program);
  }
  std::string text;
  for (const auto& [id, line] : lines) text += line;
  return text;
}

template <class View>
std::vector<std::string> Outputs::write_all(const View& job, double seconds, Reach reach) {
  const bool is_finished = job.provenance.course.is_finished;
  const auto fill = [&](const OutputFile& draft, FileKind kind) {
    if (kind == FileKind::kResults) return io::write_results(draft, job, seconds);
    std::string text = text_of(kind, job);
    // A reader of JSON Lines may take no blank line.
    if (kind == FileKind::kSteps && !is_finished && !text.empty()) text.pop_back();
    draft.write(text.append(is_finished || text.empty() ? "" : kUnfinishedLine));
  };

  std::vector<std::string> written;
  std::list<std::pair<File*, OutputFile>> waiting;
  // The texts go first: they are small, and worth having if the disk then fills.
  for (auto file = files_.rbegin(); file != files_.rend(); ++file) {
    const bool is_slow = file->kind == FileKind::kResults && has_packed_attempts(job);
    if ((!file->is_own || is_slow) && reach == Reach::kOwnFiles) continue;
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
  const auto* solve = std::get_if<io::Solve>(&results);
  const auto has_programs = [&](const File& file) {
    return file.kind != FileKind::kSubmission && (file.is_own || reach == Reach::kAllFiles);
  };
  if (solve != nullptr && std::ranges::any_of(files_, has_programs)) {
    io::SolveSummary summary = solve->summary;
    for (std::size_t n = 0; n < summary.answers.size(); ++n) {
      summary.answers[n] = readable_.of(*solve, n);
    }
    return write_all(io::Solve{solve->set, solve->result, summary, solve->provenance}, seconds,
                     reach);
  }
  return std::visit([&](const auto& job) { return write_all(job, seconds, reach); }, results);
}

double Outputs::rewriting_seconds(std::size_t tasks) const {
  constexpr double kSecondsForProgram = 0.0007;
  std::size_t programs = 0;
  for (const File& file : files_) {
    if (file.kind == FileKind::kSubmission) continue;
    const std::size_t most =
        file.kind == FileKind::kCandidates ? std::min<std::size_t>(top_, 10) : 0;
    programs = std::max({programs, most, std::size_t{2}});
  }
  return kSecondsForProgram * static_cast<double>(programs * tasks);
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
