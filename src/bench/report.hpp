#pragma once

#include <string>

#include "bench/bench.hpp"

namespace arcbatt::bench {

/// `processor` is the CPU's model.
std::string bench_text(const Report& report, const std::string& processor);
std::string bench_json(const Report& report, const std::string& processor);

}  // namespace arcbatt::bench
