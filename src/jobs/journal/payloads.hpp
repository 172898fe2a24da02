#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "jobs/journal/frames.hpp"
#include "jobs/state.hpp"

// What each kind of frame holds. docs/journal.md gives the encoding, and payloads.cpp makes it.
namespace arcbatt::jobs::journal {

/// A run of the job has started.
struct Beginning {
  /// Its records hold primitives by their places here, which another build may change.
  std::vector<std::string> primitives;
};

/// All that `evolve` needs in order to go on, with the islands just before it.
struct Checkpoint {
  io::EvolveResult result;
  std::uint64_t islands = 0;
  Bytes evolution;  ///< What every rank needs, and reads for itself.
};

/// A run of the job has ended in good order.
struct Ending {
  bool is_finished = false;
  io::Effort effort;
};

using Attempts = std::vector<engine::TaskRecord>;
using Findings = std::vector<search::Record>;

constexpr Kind kind_of(const Job& /*payload*/) { return Kind::kHeading; }
constexpr Kind kind_of(const Beginning& /*payload*/) { return Kind::kBegun; }
constexpr Kind kind_of(const DealtUnits& /*payload*/) { return Kind::kDealt; }
constexpr Kind kind_of(const Attempts& /*payload*/) { return Kind::kAttempts; }
constexpr Kind kind_of(const Findings& /*payload*/) { return Kind::kFindings; }
constexpr Kind kind_of(const io::RoundReport& /*payload*/) { return Kind::kRound; }
constexpr Kind kind_of(const StoredIsland& /*payload*/) { return Kind::kIsland; }
constexpr Kind kind_of(const Checkpoint& /*payload*/) { return Kind::kCheckpoint; }
constexpr Kind kind_of(const Ending& /*payload*/) { return Kind::kEnded; }

/// For those types, and for `Evolution` and `Island`.
template <class Payload>
Bytes encode(const Payload& payload);
/// Throws `InputError`.
template <class Payload>
Payload decode(std::span<const std::byte> bytes);

}  // namespace arcbatt::jobs::journal
