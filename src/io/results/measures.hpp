#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "engine/statistics.hpp"
#include "io/results/run_result.hpp"

// What each measure is called, in JSON and in HDF5 alike.
namespace arcbatt::io {

using Counter = std::pair<const char*, std::uint64_t engine::Statistics::*>;

inline constexpr std::array kCounters{
    Counter{"cpu_kernel_calls", &engine::Statistics::cpu_kernel_calls},
    Counter{"gpu_kernel_calls", &engine::Statistics::gpu_kernel_calls},
    Counter{"cpu_o_g_grids", &engine::Statistics::cpu_o_g_grids},
    Counter{"gpu_o_g_grids", &engine::Statistics::gpu_o_g_grids},
    Counter{"shared_hits", &engine::Statistics::shared_hits},
    Counter{"cpu_tape_evaluations", &engine::Statistics::cpu_tape_evaluations},
    Counter{"gpu_tape_evaluations", &engine::Statistics::gpu_tape_evaluations},
    Counter{"left_board", &engine::Statistics::left_board},
    Counter{"interpreted_evaluations", &engine::Statistics::interpreted_evaluations},
};

/// Kept in nanoseconds, and shown in seconds.
inline constexpr std::array kTimers{
    Counter{"lowering_seconds", &engine::Statistics::lowering_nanoseconds},
    Counter{"kernel_seconds", &engine::Statistics::kernel_nanoseconds},
    Counter{"tape_seconds", &engine::Statistics::tape_nanoseconds},
    Counter{"interpreter_seconds", &engine::Statistics::interpreter_nanoseconds},
    Counter{"device_start_seconds", &engine::Statistics::device_start_nanoseconds},
};

using Phase = std::pair<const char*, double Phases::*>;

inline constexpr std::array kPhases{
    Phase{"start_up_seconds", &Phases::start_up}, Phase{"load_seconds", &Phases::load},
    Phase{"work_seconds", &Phases::work},         Phase{"wait_seconds", &Phases::wait},
    Phase{"gather_seconds", &Phases::gather},
};

}  // namespace arcbatt::io
