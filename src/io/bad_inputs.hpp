#pragma once

#include <functional>
#include <string>

#include "base/input_error.hpp"

namespace arcbatt::io {

/// Is told of each bad file, line or task, which is then left out. If it is empty, they are errors.
using LeaveOut = std::function<void(const std::string& message)>;

/// Runs `read`, and passes an `InputError` from it to `leave_out` if there is one.
template <class Read>
void read_or(const LeaveOut& leave_out, const Read& read) {
  try {
    read();
  } catch (const InputError& error) {
    if (!leave_out) throw;
    leave_out(error.what());
  }
}

}  // namespace arcbatt::io
