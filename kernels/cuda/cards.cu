#include "kernels/cards.hpp"

#include "kernels/cuda/card_device.hpp"

namespace arcbatt::kernels {
namespace {

std::string uuid_text(const cudaUUID_t& uuid) {
  std::string text = "GPU";
  for (int k = 0; k < 16; ++k) {
    if (k == 0 || k == 4 || k == 6 || k == 8 || k == 10) text += '-';
    const auto byte = static_cast<unsigned char>(uuid.bytes[k]);
    for (const int digit : {byte / 16, byte % 16}) text += "0123456789abcdef"[digit];
  }
  return text;
}

Card describe(int ordinal) {
  cudaDeviceProp properties{};
  cuda::check(cudaGetDeviceProperties(&properties, ordinal), "describe the card");
  return {ordinal, properties.name, uuid_text(properties.uuid), properties.totalGlobalMem};
}

/// The runtime gives one error for a driver that is absent and one that is old.
std::string driver_problem() {
  int version = 0;
  cudaDriverGetVersion(&version);
  if (version == 0) return "no CUDA driver";
  const auto text = [](int v) {
    return std::to_string(v / 1000) + "." + std::to_string(v % 1000 / 10);
  };
  return "the driver supports CUDA " + text(version) + ", and this build needs " +
         text(CUDART_VERSION);
}

}  // namespace

CardList list_cards() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) return {{}, driver_problem()};
  if (status == cudaErrorNoDevice || (status == cudaSuccess && count == 0)) {
    return {{}, "no CUDA card"};
  }
  try {
    cuda::check(status, "count the cards");
    CardList list;
    for (int ordinal = 0; ordinal < count; ++ordinal) list.cards.push_back(describe(ordinal));
    return list;
  } catch (const DeviceError& error) {
    return {{}, error.what()};
  }
}

std::unique_ptr<GpuDevice> open_card(int ordinal) {
  const CardList list = list_cards();
  if (list.cards.empty()) throw DeviceError(list.why_none);
  if (ordinal < 0 || ordinal >= static_cast<int>(list.cards.size())) {
    throw DeviceError("no CUDA card has the ordinal " + std::to_string(ordinal));
  }
  cuda::select_card(ordinal);
  return std::make_unique<cuda::CardDevice>(ordinal, list.cards[ordinal].name);
}

}  // namespace arcbatt::kernels
