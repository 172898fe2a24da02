#pragma once

#include <string>

namespace arcbatt::io {

/// The model of this host's CPU.
std::string processor_name();

}  // namespace arcbatt::io
