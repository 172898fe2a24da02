#include "jobs/journal/journal.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/input_error.hpp"
#include "base/output_file.hpp"
#include "io/output_kind.hpp"
#include "jobs/crash_guard.hpp"
#include "jobs/journal/checks.hpp"
#include "jobs/journal/finding.hpp"
#include "jobs/journal/replay.hpp"
#include "lang/primitives.hpp"

namespace arcbatt::jobs::journal {
namespace {

/// So much of the time of a run that dies can go uncounted.
constexpr double kSecondsBetweenClocks = 1;
/// So much work can be lost with the host itself. A killed process loses nothing that it wrote.
constexpr double kSecondsBetweenSyncs = 10;

bool is_there(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

bool is_of_checkpoint(Kind kind) { return kind == Kind::kIsland || kind == Kind::kCheckpoint; }

bool is_work(const Frame& frame) {
  return frame.kind == Kind::kAttempts || frame.kind == Kind::kFindings ||
         frame.kind == Kind::kCheckpoint;
}

/// Whether a journal may hold work that no output file has.
bool is_worth_keeping(std::span<const std::byte> file) {
  if (is_delivered(file) || is_torn_heading(file)) return false;
  const Frames frames = frames_after_signature(file);
  return signature_of(file) != kSignature || frames.whole.empty() || frames.end < file.size() ||
         std::ranges::any_of(frames.whole, is_work);
}

void write_frame(AppendFile& file, const Frame& frame) {
  const Envelope envelope = envelope_of(frame);
  file.append({envelope.head, frame.payload, envelope.checksum});
}

Beginning present_beginning() {
  Beginning beginning{std::vector<std::string>(lang::primitives().size())};
  for (std::size_t n = 0; n < lang::primitives().size(); ++n) {
    beginning.primitives[n] = lang::primitives()[n].name;
  }
  return beginning;
}

}  // namespace

std::optional<JobState> Journal::read(bool resumes) {
  if (!is_there(path())) return std::nullopt;
  if (!is_journal(MappedFile(path()).bytes())) {
    throw InputError(path() + ": it is not a journal; name another with --journal");
  }
  if (!resumes) return std::nullopt;
  JournalFile file(path());
  return naming(path(), [&]() -> std::optional<JobState> {
    const Frames frames = frames_of(file.bytes());
    if (is_torn_heading(file.bytes())) return std::nullopt;
    whole_size_ = frames.end;
    has_torn_tail_ = frames.end < file.bytes().size();
    if (file.is_upgraded()) upgraded_.assign(file.bytes().begin(), file.bytes().end());
    for (const Frame& frame : frames.whole) {
      if (is_of_checkpoint(frame.kind)) checkpoints_size_ += frame.payload.size();
    }
    JobState state = replay(file.bytes());
    state.run.journal = path();
    return state;
  });
}

void Journal::make_room() {
  if (!is_there(path())) return;
  if (is_worth_keeping(MappedFile(path()).bytes())) {
    options_.warn("starting afresh without --resume. The earlier job's journal is now " +
                  io::set_aside(path()) + ", for --journal");
    return;
  }
  // Emptying the file in place would make ext4 write it out when it is closed.
  std::error_code error;
  std::filesystem::remove(path(), error);
  if (error) throw InputError(path() + ": cannot write: " + error.message());
}

void Journal::open() {
  if (!upgraded_.empty()) {
    OutputFile draft(path());
    AppendFile copy(draft.draft(), 0);
    copy.append({std::exchange(upgraded_, {})});
    copy.sync();
    draft.commit();
  }
  if (std::exchange(has_torn_tail_, false)) options_.warn(path() + ": dropping a torn tail");
  file_ = std::make_unique<AppendFile>(path(), whole_size_);
}

void Journal::begin(JobState& state) {
  const bool is_new = whole_size_ == 0;
  if (is_kept()) {
    if (is_new) make_room();
    try {
      open();
      if (is_new) {
        file_->append({file_of({})});
        keep(state.job);
      }
      if (state.is_running && state.crashes.ran_out_of_memory(count_memory_kills())) {
        mark(Kind::kCrashed);
        state.crashes.blame();
      }
      keep(present_beginning());
    } catch (const InputError&) {
      std::error_code ignored;
      if (is_new) std::filesystem::remove(path(), ignored);
      throw;
    }
    last_sync_ = last_write_;
    add_links(path(), options_.outputs);
  }
  state.begin_run();
  state.run.journal = path();
  for (const auto& [task, round] : state.crashes.skipped()) {
    options_.warn("skipping task " + state.job.set.tasks[task].id +
                  ": it crashed the job when it was tried alone");
  }
}

std::uint64_t Journal::keep_packed(std::span<const std::byte> bytes) {
  if (!file_) return 0;
  const std::uint64_t offset = file_->size() + sizeof(Envelope::head);
  append(Kind::kPacked, bytes);
  return offset;
}

Bytes Journal::crash_frame() const {
  Bytes bytes;
  append_frame(bytes, {Kind::kCrashed, last_write_});
  return bytes;
}

void Journal::tick() {
  if (!file_) return;
  const double now = options_.seconds();
  if (now - last_write_ >= kSecondsBetweenClocks) mark(Kind::kClock);
  if (now - last_sync_ >= kSecondsBetweenSyncs) {
    file_->sync();
    last_sync_ = options_.seconds();
  }
}

void Journal::deliver(const JobState& state) {
  // Without output files the journal is all that the job leaves, and must not be replaced.
  if (options_.outputs.empty()) return;
  if (!state.is_delivered) {
    if (!file_) open();
    mark(Kind::kDelivered);
  }
  remove_links(state.job.outputs);
  remove_links(options_.outputs);
}

void Journal::drop_old_checkpoints() {
  if (!file_ || checkpoints_size_ <= 2 * checkpoint_size_) return;
  const MappedFile old(path());
  const std::vector<Frame> frames = frames_of(old.bytes()).whole;
  // The last checkpoint has just been written, with nothing but clocks among its islands.
  std::size_t last = frames.size() - 1;
  while (frames[last - 1].kind == Kind::kIsland || frames[last - 1].kind == Kind::kClock) --last;
  try {
    OutputFile draft(path());
    AppendFile copy(draft.draft(), 0);
    copy.append({file_of({})});
    for (std::size_t n = 0; n < frames.size(); ++n) {
      const bool is_stale = is_of_checkpoint(frames[n].kind) || frames[n].kind == Kind::kClock;
      if (n >= last || !is_stale) write_frame(copy, frames[n]);
    }
    if (options_.seconds() >= kSecondsBetweenSyncs) copy.sync();
    draft.commit();
    whole_size_ = copy.size();
  } catch (const InputError&) {
    return;  // The journal is as good as it was, and its next frame meets the same fault.
  }
  open();
  checkpoints_size_ = checkpoint_size_;
}

void Journal::append(Kind kind, std::span<const std::byte> payload) {
  if (!file_) return;
  last_write_ = options_.seconds();
  try {
    write_frame(*file_, {kind, last_write_, payload});
  } catch (const InputError& error) {
    std::error_code ignored;
    std::filesystem::resize_file(path(), std::exchange(file_, nullptr)->size(), ignored);
    throw InputError(std::string(error.what()) + "; make room, and go on with --resume");
  }
  if (is_of_checkpoint(kind)) {
    islands_size_ += payload.size();
    checkpoints_size_ += payload.size();
  }
  if (kind == Kind::kCheckpoint) checkpoint_size_ = std::exchange(islands_size_, 0);
}

}  // namespace arcbatt::jobs::journal
