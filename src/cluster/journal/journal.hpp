#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include <optional>
#include <span>
#include <string>

#include "cluster/journal/contents.hpp"
#include "io/append_file.hpp"

namespace arcbatt::cluster::journal {

/// The journal at `path`, which a job may be writing. Throws `arc::InputError`.
Contents load(const std::string& path);

/// Rank 0's journal of a job. Every fault is an `arc::InputError` that names the path. The caller
/// sees to it that no other job has that path.
class Journal {
 public:
  struct Options {
    std::string path;
    bool resumes = false;
    std::function<double()> seconds;  ///< Of this run.
    std::function<void(const std::string&)> warn;
    /// The solver file that is the job's own library, and so has changed since its start.
    std::optional<std::size_t> changing_file{};
  };

  /// One that keeps nothing, for a job without output files and for the other ranks.
  Journal() = default;
  /// Reads what is to be resumed, and refuses it unless it matches `heading`. Nothing is written
  /// before `begin`, so a job that is refused leaves no trace.
  Journal(Options options, Heading heading);

  [[nodiscard]] bool is_kept() const { return !options_.path.empty(); }
  /// What the earlier runs left, or null. The job may take the results.
  [[nodiscard]] Contents* earlier() { return earlier_.get(); }
  [[nodiscard]] const Heading& heading() const { return earlier_ ? earlier_->heading : heading_; }
  [[nodiscard]] const Crashes& crashes() const { return crashes_; }
  /// Whether any run has finished a unit.
  [[nodiscard]] bool has_work() const { return has_work_; }
  [[nodiscard]] double earlier_seconds() const { return earlier_ ? earlier_->seconds : 0; }
  [[nodiscard]] double seconds() const { return earlier_seconds() + options_.seconds(); }
  [[nodiscard]] bool is_finished() const { return is_finished_; }
  [[nodiscard]] io::Course course() const;

  void begin();
  /// Before the units start, so that a crash can be laid to them.
  void deal(std::uint64_t round, std::span<const std::uint32_t> tasks, bool is_alone);
  void clear() { append(Kind::kCleared); }
  template <class Payload>
  void keep(Kind kind, const Payload& payload) {
    note_work();
    if (is_kept()) append(kind, pack(payload));
  }
  /// For work that has no frame of its own.
  void note_work() { has_work_ = true; }
  /// Gives back the room of all checkpoints but the last, once they outweigh it.
  void drop_old_checkpoints();
  /// Keeps the time, and has the system write the frames out now and then. Call it often.
  void tick();
  void end(bool is_finished, const io::Effort& effort);
  /// The job is over, and its output files are written.
  void deliver();

 private:
  void read_earlier();
  void make_room();
  void open(std::uint64_t size);
  void append(Kind kind, std::span<const std::byte> payload = {});
  void write(Kind kind, std::span<const std::byte> payload);
  void end_after_failure();

  Options options_;
  Heading heading_;
  std::vector<std::string> outputs_;  ///< This run's.
  std::unique_ptr<Contents> earlier_;
  Crashes crashes_;
  bool has_work_ = false;
  bool is_finished_ = false;
  std::uint64_t runs_ = 0;

  std::unique_ptr<io::AppendFile> file_;
  std::uint64_t whole_size_ = 0;      ///< Of the earlier runs' frames.
  std::uint64_t removable_from_ = 0;  ///< See `end_after_failure`.
  std::uint64_t checkpoint_size_ = 0;
  std::uint64_t checkpoints_size_ = 0;
  std::uint64_t plots_size_ = 0;
  double last_write_ = 0;
  double last_sync_ = 0;
};

}  // namespace arcbatt::cluster::journal
