#pragma once

#include <stdexcept>

namespace arcbatt {

/// A fault in what the user gave us. The message names the file, the place and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace arcbatt
