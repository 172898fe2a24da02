#pragma once

#include <cstddef>
#include <span>

#include "engine/battery.hpp"
#include "engine/records.hpp"

// A large job's attempts, in a byte or two each. docs/journal.md has the format.
namespace arcbatt::io {

/// To the four bits that packing keeps. A longer number would hold only noise.
void round_times(engine::TaskRecord& record);

/// Replaces the record's attempts and matrix by one `PackedAttempts` without bytes.
void reduce_attempts(engine::TaskRecord& record, std::span<const engine::Solver> solvers);
/// Likewise, with the bytes. The attempts must be those of every solver from the record's first.
void pack_attempts(engine::TaskRecord& record, std::span<const engine::Solver> solvers);

/// Sets the record's attempts and matrix. Throws `InputError`.
void unpack_attempts(std::span<const std::byte> bytes, engine::TaskRecord& record);

}  // namespace arcbatt::io
