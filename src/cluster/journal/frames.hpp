#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

// A journal is a signature and then frames, each with a checksum: see docs/resuming.md.
namespace arcbatt::cluster::journal {

/// The digit is the format's version. It is raised when any frame's fields change.
inline constexpr std::string_view kSignature = "arcbatt journal 1\n";

/// The numbers are stored. See contents.hpp for the types.
enum class Kind : std::uint64_t {
  kHeading = 1,  ///< `Heading`. It comes first, and once.
  kBegun,        ///< A run of the job has started.
  kClock,        ///< Only the time.
  kDealt,        ///< `Deal`.
  kCleared,      ///< No unit is in flight.
  kAttempts,     ///< Records of `run`.
  kFindings,     ///< Records of `solve`.
  kRound,        ///< `io::RoundReport`: a round of `solve` has ended.
  kPlot,         ///< `StoredPlot`, a part of the next checkpoint.
  kCheckpoint,   ///< `Checkpoint`.
  kEnded,        ///< `Ending`.
  kDelivered,    ///< The job is over, and its output files are written.
};

/// Its payload is borrowed.
struct Frame {
  Kind kind = Kind::kClock;
  double seconds = 0;  ///< The job's time, over all its runs.
  std::span<const std::byte> payload{};
};

/// The bytes before and after a frame's payload.
struct Envelope {
  std::array<std::byte, 24> head;
  std::array<std::byte, 8> checksum;
};
Envelope envelope_of(const Frame& frame);

struct Frames {
  std::vector<Frame> whole;
  std::size_t end = 0;  ///< Of the last whole frame. What follows is a torn tail.
};

/// The frames of a file up to the first that is cut short or fails its checksum. Throws
/// `arc::InputError` unless the file starts with the signature, or with all that it has room for.
Frames frames_of(std::span<const std::byte> file, std::size_t most = SIZE_MAX);

/// The reverse.
std::vector<std::byte> file_of(std::span<const Frame> frames);

/// Of any version, however much of it is lost.
bool is_journal(std::span<const std::byte> file);
bool is_of_this_version(std::span<const std::byte> file);

/// Whether the file is of this version and ends with `Kind::kDelivered`. It reads only the ends.
bool is_delivered(std::span<const std::byte> file);

}  // namespace arcbatt::cluster::journal
