#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/append_file.hpp"
#include "jobs/journal/payloads.hpp"

namespace arcbatt::jobs::journal {

/// Rank 0's journal of a job. Every fault is an `InputError` that names the path. The caller
/// sees to it that no other job has that path.
class Journal {
 public:
  struct Options {
    std::string path;                  ///< Empty for one that keeps nothing.
    std::vector<std::string> outputs;  ///< This run's: see `Job::outputs`.
    std::function<double()> seconds;   ///< The job's.
    Warn warn;
  };

  /// One that keeps nothing.
  Journal() = default;
  explicit Journal(Options options) : options_(std::move(options)) {}

  [[nodiscard]] bool is_kept() const { return !options_.path.empty(); }
  [[nodiscard]] const std::string& path() const { return options_.path; }

  /// What the earlier runs left, if the job `resumes` and there were any. Nothing is written before
  /// `begin`, so a job that is refused leaves no trace.
  std::optional<JobState> read(bool resumes);
  /// Starts a run, in the file and in the state.
  void begin(JobState& state);

  template <class Payload>
  void keep(const Payload& payload) {
    if (file_) append(kind_of(payload), encode(payload));
  }
  /// Keeps the packed attempts of a record that is to follow, and returns their offset.
  std::uint64_t keep_packed(std::span<const std::byte> bytes);
  /// A frame without a payload.
  void mark(Kind kind) { append(kind, {}); }
  /// The bytes of `Kind::kCrashed`, for a process that can no longer make them.
  [[nodiscard]] Bytes crash_frame() const;

  /// Gives back the room of all checkpoints but the last, once they outweigh it.
  void drop_old_checkpoints();
  /// Keeps the time, and has the system write the frames out now and then. Call it often.
  void tick();
  /// The job is over, and its output files are written.
  void deliver(const JobState& state);

 private:
  void make_room();
  void open();
  void append(Kind kind, std::span<const std::byte> payload);

  Options options_;
  std::unique_ptr<AppendFile> file_;
  std::uint64_t whole_size_ = 0;  ///< Of the frames that are there already.
  Bytes upgraded_;                ///< Those frames, if the file has them in an older version.
  bool has_torn_tail_ = false;
  std::uint64_t checkpoint_size_ = 0;
  std::uint64_t checkpoints_size_ = 0;
  std::uint64_t islands_size_ = 0;
  double last_write_ = 0;
  double last_sync_ = 0;
};

}  // namespace arcbatt::jobs::journal
