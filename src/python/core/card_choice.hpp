#pragma once

#include <cstdint>

#include "base/input_error.hpp"
#include "engine/options.hpp"
#include "kernels/cards.hpp"

namespace arcbatt::python {

/// `options`, with the first card if a job of about `evaluations` would repay starting it.
inline engine::Options with_card(engine::Options options, std::uint64_t evaluations) {
  if (!engine::reason_to_stay_on_cpu(options.device, evaluations)) {
    const kernels::CardList list = kernels::list_cards();
    if (!list.cards.empty()) {
      options.card = list.cards.front().ordinal;
    } else if (options.device == engine::DeviceChoice::kCuda) {
      throw InputError("there is no usable card: " + list.why_none);
    }
  }
  return options;
}

}  // namespace arcbatt::python
