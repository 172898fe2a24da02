#include "learn/table.hpp"

#include <utility>

namespace arcbatt::learn {

void Table::grow() {
  slots_.resize(2 * slots_.size());
  for (Entry entry : std::exchange(entries_, {})) {
    entry.slot = slot_for(entry.key);
    slots_[entry.slot] = static_cast<std::uint32_t>(entries_.size());
    entries_.push_back(entry);
  }
}

}  // namespace arcbatt::learn
