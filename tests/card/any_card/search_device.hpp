#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <optional>
#include <string>

#include "base/budget.hpp"
#include "engine/search_kernels.hpp"
#include "kernels/cards.hpp"

namespace arcbatt {

/// The search's kernels on each instruction set and on card 0.
class OnSearchDevice : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (const auto isa = kernels::isa_from_name(GetParam())) {
      if (!kernels::is_supported(*isa)) GTEST_SKIP() << "this CPU lacks " << GetParam();
      device.emplace(kernels::cpu_search_device(*isa));
      return;
    }
    const kernels::CardList list = kernels::list_cards();
    if (list.cards.empty()) GTEST_SKIP() << list.why_none;
    is_emulated = list.cards[0].name == "warp emulator";
    card = kernels::open_card(0);
    device.emplace(card->search());
  }

  std::unique_ptr<kernels::GpuDevice> card;
  std::optional<engine::SearchKernels> device;
  bool is_emulated = false;
  const std::function<void()> no_tick;
  Budget budget{UINT64_MAX, {}, no_tick};
};

inline auto every_device() { return testing::Values("portable", "avx2", "avx512", "card"); }
inline std::string device_name(const testing::TestParamInfo<std::string>& info) {
  return info.param;
}

}  // namespace arcbatt
