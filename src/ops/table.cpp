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

const Operation* find_operation(std::string_view name) {
  static const auto by_name = [] {
    std::map<std::string_view, const Operation*> all;
    for (const Family& family : families()) {
      for (const Operation& each : family.operations) all[each.name()] = &each;
    }
    return all;
  }();
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : found->second;
}

}  // namespace arcbatt::ops
