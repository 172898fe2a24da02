#pragma once

#include <string>

#include "engine/bench/bench.hpp"

namespace arcbatt::io {

/// `processor` is the CPU's model.
std::string bench_text(const engine::bench::Report& report, const std::string& processor);
std::string bench_json(const engine::bench::Report& report, const std::string& processor);

}  // namespace arcbatt::io
