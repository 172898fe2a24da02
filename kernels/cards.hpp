#pragma once

// Implemented by the library arcbatt_cuda, which only final executables link, so that tests can
// link arcbatt_cuda_emulated in its place. Nothing touches the driver before these are called.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "kernels/gpu_device.hpp"

namespace arcbatt::kernels {

struct Card {
  int ordinal = 0;
  std::string name;
  std::string uuid;  ///< As nvidia-smi prints it.
  std::uint64_t memory_bytes = 0;
};

struct CardList {
  std::vector<Card> cards;
  std::string why_none;  ///< Empty if there are cards.
};

/// Does not throw.
CardList list_cards();

/// Throws `DeviceError` if the card is absent or cannot run this build's kernels.
std::unique_ptr<GpuDevice> open_card(int ordinal);

}  // namespace arcbatt::kernels
