#include "engine/resident_values.hpp"

#include <algorithm>
#include <utility>

namespace arcbatt::engine {

ResidentBatch::Values::Values(std::shared_ptr<ResidentHome> own_home, std::size_t count)
    : home(std::move(own_home)), size(count) {
  home->spares.reserve(ResidentHome::kMostSpares);
}

ResidentBatch::Values::~Values() {
  if (!host.empty() && home->spares.size() < ResidentHome::kMostSpares) {
    home->spares.push_back(std::move(host));
  }
}

void ResidentBatch::Values::allocate_host() {
  std::erase_if(home->spares, [&](const Boards& spare) {
    return spare.capacity() < size || spare.capacity() > 2 * size;
  });
  if (!home->spares.empty()) {
    host = std::move(home->spares.back());
    home->spares.pop_back();
  }
  host.resize(size);
}

std::span<kernels::Board> ResidentBatch::Values::window(std::size_t first, std::size_t count,
                                                        Boards& buffer) {
  if (is_on_host()) return std::span(host).subspan(first, count);
  buffer.resize(count);
  card->read(first, buffer);
  return buffer;
}

const OffBoardValue* ResidentBatch::Values::off_board_value_at(std::uint32_t position) const {
  const auto found =
      std::ranges::lower_bound(off_board_values, position, {}, &OffBoardValue::position);
  return found != off_board_values.end() && found->position == position ? &*found : nullptr;
}

}  // namespace arcbatt::engine
