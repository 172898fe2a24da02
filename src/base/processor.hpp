#pragma once

#include <string>

namespace arcbatt {

/// The model of this host's CPU.
std::string processor_name();

}  // namespace arcbatt
