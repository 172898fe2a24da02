#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "lang/limits.hpp"

namespace arcbatt::engine {

enum class DeviceChoice : std::uint8_t { kAuto, kCpu, kCuda };

/// `kAuto` runs a solver as a tape where it lowers to one. Results are the same either way.
enum class Executor : std::uint8_t { kAuto, kInterpreter };

struct Options {
  std::string isa = "auto";  ///< Or "avx512", "avx2", "portable".
  DeviceChoice device = DeviceChoice::kAuto;
  std::optional<int> card;  ///< The CUDA ordinal that this process may use, if any.
  int gpu_min_cells = 70;
  Executor executor = Executor::kAuto;
  lang::Limits budget;
  bool profile = false;  ///< Time each primitive, which only the interpreter can do.
  /// Called every millisecond or so of work, so that rank 0 can answer its peers.
  std::function<void()> tick;
  /// Told when a card fails and the work carries on without it.
  std::function<void(const std::string&)> warn;
};

/// Why a job of about `evaluations` on this rank should not start CUDA, or nothing if it should.
/// It does not touch the driver.
std::optional<std::string> reason_to_stay_on_cpu(DeviceChoice choice, std::uint64_t evaluations);

}  // namespace arcbatt::engine
