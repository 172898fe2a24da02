#include "cluster/collectives.hpp"
#include "cluster/group.hpp"

namespace arcbatt::cluster {
namespace {

class MpiCollectives final : public Collectives {
 public:
  explicit MpiCollectives(Group& everyone) : everyone_(everyone) {}

  void broadcast(Bytes& bytes) override { everyone_.broadcast_bytes(bytes, 0); }
  void sum(std::span<std::uint64_t> counters) override { everyone_.sum(counters); }
  [[nodiscard]] std::string name() const override { return everyone_.size() > 1 ? "mpi" : "none"; }

 private:
  Group& everyone_;
};

}  // namespace

std::unique_ptr<Collectives> make_mpi_collectives(World& world) {
  return std::make_unique<MpiCollectives>(world.everyone());
}

std::string without_nccl(const World& world) {
  return world.size() > 1 ? "using MPI instead" : "carrying on without it";
}

}  // namespace arcbatt::cluster
