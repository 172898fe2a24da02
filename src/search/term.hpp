#pragma once

#include "lang/term.hpp"

namespace arcbatt::search {

using lang::Term;
using lang::term;

}  // namespace arcbatt::search
