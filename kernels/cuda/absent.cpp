// The cards of a build without CUDA.

#include "kernels/cards.hpp"

namespace arcbatt::kernels {

CardList list_cards() { return {{}, "built without CUDA"}; }

std::unique_ptr<GpuDevice> open_card(int /*ordinal*/) { throw DeviceError(list_cards().why_none); }

}  // namespace arcbatt::kernels
