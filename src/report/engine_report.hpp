#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/statistics.hpp"
#include "io/json/writer.hpp"
#include "io/results/run_result.hpp"

// The parts that the reports of `run`, `check` and `info` share.
namespace arcbatt::report {

/// The optional sections of a report.
struct Detail {
  bool timing = false;
  bool profile = false;
};

struct ProfileRow {
  std::string name;
  std::uint64_t calls = 0;
  double seconds = 0;
};

/// "cpu (avx2)", and why a card is not in use.
std::string device_text(const std::string& device, const std::string& isa, const std::string& note);
/// Evaluations by executor, kernel counters, and why solvers were not lowered.
std::string timing_text(const engine::Statistics& statistics,
                        const engine::LoweringSummary& lowering);
/// The slowest solvers and primitives.
std::string profile_text(std::vector<ProfileRow> solvers, const engine::Statistics& statistics);
std::string survey_text(std::span<const io::RankReport> ranks);

// Each of these adds members to an open object.
void add_statistics(io::JsonWriter& json, const engine::Statistics& statistics);
void add_lowering(io::JsonWriter& json, const engine::LoweringSummary& lowering);
void add_profile(io::JsonWriter& json, std::vector<ProfileRow> solvers,
                 const engine::Statistics& statistics);
void add_rank_identity(io::JsonWriter& json, const io::RankReport& rank);

std::string survey_json(std::span<const io::RankReport> ranks, const std::string& version);

}  // namespace arcbatt::report
