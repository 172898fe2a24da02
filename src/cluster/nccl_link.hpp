#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "cluster/nccl_abi.hpp"

namespace arcbatt::cluster {

/// One card's end of an NCCL communicator. Failures are `std::runtime_error`s. Any call may block
/// for ever, so all but `cancel` belong on a `SideThread`.
class NcclLink {
 public:
  virtual ~NcclLink() = default;

  /// Loads `library`, and opens the card.
  virtual void open(const std::string& library, int card) = 0;
  virtual nccl::UniqueId make_id() = 0;
  virtual void join(const nccl::UniqueId& id, int rank, int ranks) = 0;
  /// From the communicator's rank 0.
  virtual void broadcast(std::span<std::byte> bytes) = 0;
  virtual void sum(std::span<std::uint64_t> counters) = 0;
  /// Ends the communicator without waiting for its other ranks, and frees the card's memory.
  virtual void close() = 0;

  /// Makes a call that is polling for its peers throw.
  virtual void cancel() = 0;
};

std::shared_ptr<NcclLink> make_nccl_link();

}  // namespace arcbatt::cluster
