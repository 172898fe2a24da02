#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lang/language.hpp"
#include "lang/value.hpp"
#include "report/drawing.hpp"

namespace arcbatt::report {

/// A value of the language, for the eye.
struct ValueDrawing {
  std::string summary;  ///< As "grid 3x4" or "set of 5 objects". A small value is itself.
  std::vector<Drawing> drawings;
  std::string literal;  ///< The value as Python writes it. Empty if it is huge.
};

/// Patches are drawn where they lie in `frame`, the solver's input.
ValueDrawing value_drawing_of(lang::Value value, lang::Language language, const arc::Grid& frame);

/// `text`, or its start and an ellipsis.
std::string shortened(std::string text, std::size_t most);

}  // namespace arcbatt::report
