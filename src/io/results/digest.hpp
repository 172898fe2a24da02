#pragma once

#include <span>
#include <string>

#include "arc/task.hpp"
#include "io/results/run_result.hpp"
#include "io/results/solve_result.hpp"
#include "search/library/entry.hpp"

// All hashes in text are 32 hexadecimal digits.
namespace arcbatt::io {

/// Of the IDs and cells that the solvers saw: one ID can differ between releases of the data.
std::string data_hash(std::span<const arc::Task> tasks);

/// Of all the results, and of nothing that can vary: timings, ranks, devices and paths.
std::string digest(std::span<const arc::Task> tasks, const RunResult& result);
std::string digest(std::span<const arc::Task> tasks, const SolveResult& result);

/// Of all that a library stores. Neither the order of the shelves nor empty ones count.
std::string digest(std::span<const search::Shelf> shelves);

std::string digest_of_both(const std::string& first, const std::string& second);

/// XXH3, of 64 bits.
std::uint64_t checksum(std::span<const std::byte> bytes, std::uint64_t seed);

}  // namespace arcbatt::io
