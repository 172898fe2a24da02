#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/workload.hpp"

namespace arcbatt::bench {

struct Plan {
  std::vector<std::string> names;  ///< None means all.
  std::vector<std::size_t> batches{1, 50, 100, 200, 1'000, 10'000, 1'000'000};
  int samples = 5;
};

/// Nanoseconds an item.
struct Figure {
  double median = 0;
  double least = 0;
  double greatest = 0;
  std::size_t samples = 0;
};

struct Row {
  std::size_t batch = 0;
  Figure plain;
  Figure vectors;
  std::optional<Figure> card;
};

struct Series {
  std::string name;
  std::vector<Row> rows;  ///< By ascending batch size.
  /// The batch size from which `--device auto`, given these times, would choose the card.
  std::optional<std::size_t> crossover;
  std::optional<double> share_on_cpu_tapes;
  std::optional<double> share_on_card_tapes;
};

/// A result that differs from the plain loop's.
struct Mismatch {
  std::string name;
  Way way = Way::kVectors;
  std::size_t batch = 0;
  std::size_t item = 0;

  bool operator==(const Mismatch&) const = default;
};

struct Report {
  std::string isa;
  std::string card;  ///< Its name, or empty.
  std::string why_no_card;
  bool emulated = false;
  std::size_t tasks = 0;
  std::size_t solvers = 0;
  /// The evaluations on a rank from which `--device auto` starts CUDA at all.
  std::uint64_t least_job_for_card = 0;
  std::vector<Mismatch> mismatches;
  std::vector<Series> series;  ///< Empty if there is a mismatch.
};

using Progress = std::function<void(std::size_t done, std::size_t total)>;

/// The batch kernels, "pipeline" and "tapes".
std::vector<Benchmark> all_benchmarks();

/// Checks every benchmark of the plan, and times them if all are right. It leaves the report's
/// description of the devices empty.
Report measure(std::span<const Benchmark> benchmarks, const Fixture& fixture, const Plan& plan,
               const Progress& progress = {});

/// `measure` on this machine's first card, if it has one. Under `DeviceChoice::kCuda`, throws
/// `InputError` if not.
Report run(const engine::Battery& battery, std::span<const arc::Task> tasks,
           const engine::Options& options, const Plan& plan, const Progress& progress = {});

}  // namespace arcbatt::bench
