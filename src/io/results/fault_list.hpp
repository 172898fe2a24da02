#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "engine/records.hpp"

namespace arcbatt::io {

/// Numbers the distinct causes of faults as they appear, so that each is put into words once.
class FaultList {
 public:
  /// -1 for no fault. The line plays no part.
  std::int32_t number(const engine::Fault& fault) {
    if (fault == engine::Fault{}) return -1;
    const std::uint32_t key = std::uint32_t{fault.primitive} << 16 | fault.reason;
    const auto [at, is_new] = numbers_.try_emplace(key, static_cast<std::int32_t>(faults_.size()));
    if (is_new) faults_.push_back(fault);
    return at->second;
  }

  [[nodiscard]] const std::vector<engine::Fault>& faults() const { return faults_; }

 private:
  std::unordered_map<std::uint32_t, std::int32_t> numbers_;
  std::vector<engine::Fault> faults_;
};

}  // namespace arcbatt::io
