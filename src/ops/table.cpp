#include "ops/table.hpp"

namespace arcbatt::ops {

// Each is defined in the file of its name.
#define FAMILY(name) Family name##_family();
#include "ops/families.def"
#undef FAMILY

const std::vector<Family>& families() {
  static const std::vector<Family> all = {
#define FAMILY(name) name##_family(),
#include "ops/families.def"
#undef FAMILY
  };
  return all;
}

}  // namespace arcbatt::ops
