#include "cluster/journal/journal.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "arc/input_error.hpp"
#include "cluster/journal/differences.hpp"
#include "cluster/journal/finding.hpp"
#include "io/mapped_file.hpp"
#include "io/output_file.hpp"
#include "io/output_kind.hpp"
#include "io/text.hpp"

namespace arcbatt::cluster::journal {
namespace {

namespace fs = std::filesystem;

/// So much of a crashed run's time can go uncounted.
constexpr double kSecondsBetweenClocks = 1;
/// So much work can be lost with the host itself. A killed process loses nothing that it wrote.
constexpr double kSecondsBetweenSyncs = 10;

template <class Read>
auto naming(const std::string& path, Read read) {
  try {
    return read();
  } catch (const arc::InputError& error) {
    throw arc::InputError(path + ": " + error.what());
  }
}

bool exists(const std::string& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

/// Whether a file without a whole frame is only a heading whose writer was killed.
bool is_torn_heading(std::span<const std::byte> file) {
  if (file.size() < kSignature.size() + sizeof(Envelope)) return true;
  const auto size = unpack<std::uint64_t>(file.subspan(kSignature.size(), sizeof(std::uint64_t)));
  return size > file.size() - kSignature.size() - sizeof(Envelope) && size < std::uint64_t{1} << 40;
}

bool is_work(const Frame& frame) {
  return frame.kind == Kind::kAttempts || frame.kind == Kind::kFindings ||
         frame.kind == Kind::kCheckpoint;
}

/// Whether a journal may hold work that no output file has.
bool is_worth_keeping(std::span<const std::byte> file) {
  if (is_delivered(file)) return false;
  if (!is_of_this_version(file)) return file.size() >= kSignature.size();
  const Frames frames = frames_of(file);
  return frames.whole.empty() ? !is_torn_heading(file) : std::ranges::any_of(frames.whole, is_work);
}

void write_frame(io::AppendFile& file, const Frame& frame) {
  const Envelope envelope = envelope_of(frame);
  file.append({envelope.head, frame.payload, envelope.checksum});
}

void write_signature(io::AppendFile& file) { file.append({std::as_bytes(std::span(kSignature))}); }

}  // namespace

Contents load(const std::string& path) {
  const io::MappedFile file(path);
  return naming(path, [&] { return read_journal(file.bytes()); });
}

Journal::Journal(Options options, Heading heading)
    : options_(std::move(options)), heading_(std::move(heading)), outputs_(heading_.outputs) {
  if (!exists(options_.path)) return;
  if (options_.resumes) {
    read_earlier();
  } else if (!is_journal(io::MappedFile(options_.path).bytes())) {
    throw arc::InputError(options_.path + ": it is not a journal; name another with --journal");
  }
}

void Journal::read_earlier() {
  const std::string& path = options_.path;
  const io::MappedFile file(path);
  const Frames frames = naming(path, [&] { return frames_of(file.bytes()); });
  if (frames.whole.empty() && is_torn_heading(file.bytes())) return;
  earlier_ = std::make_unique<Contents>(naming(path, [&] { return contents_of(frames.whole); }));
  const Heading& then = earlier_->heading;
  if (const auto changing = options_.changing_file; changing && *changing < then.solvers.size()) {
    heading_.solvers[*changing] = then.solvers[*changing];
    heading_.kept = then.kept;
  }
  if (const std::string text = differences(then, heading_); !text.empty()) {
    throw arc::InputError(path + ": cannot resume, as this is not the same job: " + text);
  }
  heading_ = {};
  whole_size_ = frames.end;
  if (const std::size_t torn = file.bytes().size() - frames.end; torn > 0) {
    options_.warn(path + ": dropping a torn tail of " + io::count_of(torn, "byte"));
  }
  for (const Frame& frame : frames.whole) {
    if (frame.kind == Kind::kPlot || frame.kind == Kind::kCheckpoint) {
      checkpoints_size_ += frame.payload.size();
    }
  }
  has_work_ = earlier_->has_work;
  is_finished_ = earlier_->is_finished;
  runs_ = earlier_->runs;
  crashes_ = earlier_->crashes;
  if (earlier_->is_running) crashes_.crash();
  for (const auto& [task, round] : crashes_.skipped()) {
    if (earlier_->crashes.skipped().contains(task)) continue;
    options_.warn("skipping task " + then.set.tasks[task].id +
                  ": the job crashed twice while at work on it, and again with it alone");
  }
}

void Journal::make_room() {
  const std::string& path = options_.path;
  if (!exists(path)) return;
  std::error_code error;
  if (is_worth_keeping(io::MappedFile(path).bytes())) {
    options_.warn("starting afresh without --resume. The earlier job's journal is now " +
                  io::set_aside(path) + ", for --journal");
  } else {
    // Emptying the file in place would make ext4 write it out when it is closed.
    fs::remove(path, error);
  }
  if (error) throw arc::InputError(path + ": cannot write: " + error.message());
}

void Journal::open(std::uint64_t size) {
  file_ = std::make_unique<io::AppendFile>(options_.path, size);
}

io::Course Journal::course() const {
  return {is_finished_, runs_, earlier_seconds(), crashes_.skipped()};
}

void Journal::begin() {
  ++runs_;
  if (!is_kept()) return;
  if (!earlier_) make_room();
  try {
    open(whole_size_);
    if (!earlier_) {
      write_signature(*file_);
      write(Kind::kHeading, pack(heading_));
    }
    write(Kind::kBegun, {});
    // It is there to be given up for a last frame.
    removable_from_ = file_->size();
    write(Kind::kClock, pack(Ending()));
    add_links(options_.path, outputs_);
  } catch (const arc::InputError&) {
    std::error_code ignored;
    if (!earlier_) fs::remove(options_.path, ignored);
    throw;
  }
}

void Journal::deal(std::uint64_t round, std::span<const std::uint32_t> tasks, bool is_alone) {
  if (is_kept()) append(Kind::kDealt, pack(Deal{round, {tasks.begin(), tasks.end()}, is_alone}));
}

void Journal::tick() {
  if (!file_) return;
  const double now = options_.seconds();
  if (now - last_write_ >= kSecondsBetweenClocks) append(Kind::kClock);
  if (now - last_sync_ >= kSecondsBetweenSyncs) {
    file_->sync();
    last_sync_ = options_.seconds();
  }
}

void Journal::end(bool is_finished, const io::Effort& effort) {
  is_finished_ = is_finished;
  if (is_kept()) append(Kind::kEnded, pack(Ending{is_finished, effort}));
}

void Journal::deliver() {
  // Without output files the journal is all that the job leaves, and must not be replaced.
  if (outputs_.empty() || (!file_ && earlier_->is_delivered)) return;
  if (!file_) open(whole_size_);
  write(Kind::kDelivered, {});
  remove_links(heading().outputs);
  remove_links(outputs_);
}

void Journal::drop_old_checkpoints() {
  if (!file_ || checkpoints_size_ <= 2 * checkpoint_size_) return;
  const io::MappedFile old(options_.path);
  const std::vector<Frame> frames = frames_of(old.bytes()).whole;
  // The last checkpoint has just been written, with nothing but clocks among its plots.
  std::size_t last = frames.size() - 1;
  while (frames[last - 1].kind == Kind::kPlot || frames[last - 1].kind == Kind::kClock) --last;
  try {
    io::OutputFile draft(options_.path);
    io::AppendFile copy(draft.draft(), 0);
    write_signature(copy);
    for (std::size_t n = 0; n < frames.size(); ++n) {
      const Kind kind = frames[n].kind;
      const bool is_stale =
          kind == Kind::kPlot || kind == Kind::kCheckpoint || kind == Kind::kClock;
      if (n >= last || !is_stale) write_frame(copy, frames[n]);
    }
    if (options_.seconds() >= kSecondsBetweenSyncs) copy.sync();
    draft.commit();
    whole_size_ = copy.size();
  } catch (const arc::InputError&) {
    return;  // The journal is as good as it was, and its next frame meets the same fault.
  }
  open(whole_size_);
  checkpoints_size_ = checkpoint_size_;
  removable_from_ = whole_size_;
  append(Kind::kClock, pack(Ending()));
}

void Journal::append(Kind kind, std::span<const std::byte> payload) {
  if (!file_) return;
  const std::uint64_t start = file_->size();
  try {
    write(kind, payload);
  } catch (const arc::InputError& error) {
    end_after_failure();
    throw arc::InputError(std::string(error.what()) + "; make room, and go on with --resume");
  }
  if (payload.size() >= pack(Ending()).size()) removable_from_ = start;
  if (kind == Kind::kPlot || kind == Kind::kCheckpoint) {
    plots_size_ += payload.size();
    checkpoints_size_ += payload.size();
  }
  if (kind == Kind::kCheckpoint) checkpoint_size_ = std::exchange(plots_size_, 0);
}

void Journal::write(Kind kind, std::span<const std::byte> payload) {
  last_write_ = options_.seconds();
  write_frame(*file_, {kind, earlier_seconds() + last_write_, payload});
}

/// A full disk is no crash, and must not be laid to the units in flight. If even the frame that
/// says so does not fit, it takes the place of the last one that is as large.
void Journal::end_after_failure() {
  for (const std::uint64_t size : {file_->size(), removable_from_}) {
    try {
      open(size);
      write(Kind::kEnded, pack(Ending()));
      break;
    } catch (const arc::InputError&) {
      continue;
    }
  }
  file_.reset();
}

}  // namespace arcbatt::cluster::journal
