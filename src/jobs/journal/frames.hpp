#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

// A journal is a signature and then frames, each with a checksum: see docs/journal.md.
namespace arcbatt::jobs::journal {

/// The number is the format's version: see payloads.cpp for when it is raised.
inline constexpr std::string_view kSignature = "arcbatt journal 2\n";

/// The numbers are stored. payloads.hpp has the types.
enum class Kind : std::uint64_t {
  kHeading = 1,  ///< It comes first, and once.
  kBegun,        ///< A run of the job has started.
  kClock,        ///< Only the time.
  kDealt,        ///< Some units are about to start.
  kCleared,      ///< No unit is in flight.
  kAttempts,     ///< Records of `run`.
  kFindings,     ///< Records of `solve`.
  kRound,        ///< A round of `solve` has ended.
  kIsland,       ///< A part of the next checkpoint.
  kCheckpoint,
  kEnded,      ///< The run has ended in good order.
  kDelivered,  ///< The job is over, and its output files are written.
  kCrashed,    ///< The unit that is alone in flight has crashed the run.
  kPacked,     ///< The attempts of one of the next records of `run`.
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
/// `InputError` unless the file starts with the signature, or with all that it has room for.
Frames frames_of(std::span<const std::byte> file, std::size_t most = SIZE_MAX);

/// The same for a file of any version.
Frames frames_after_signature(std::span<const std::byte> file, std::size_t most = SIZE_MAX);

/// The reverse.
std::vector<std::byte> file_of(std::span<const Frame> frames);
void append_frame(std::vector<std::byte>& file, const Frame& frame);

/// As many of the file's bytes as a signature has.
std::string_view signature_of(std::span<const std::byte> file);

// Of any version.
/// However much of it is lost.
bool is_journal(std::span<const std::byte> file);
/// Whether it is only the start of a heading, whose writer was killed.
bool is_torn_heading(std::span<const std::byte> file);
/// Whether it ends with `Kind::kDelivered`. It reads only that frame.
bool is_delivered(std::span<const std::byte> file);

}  // namespace arcbatt::jobs::journal
