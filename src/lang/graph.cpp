#include "lang/graph.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/hash.hpp"

namespace arcbatt::lang {

NodeId Graph::constant(Value value) {
  const auto [entry, is_new] = constants_.try_emplace(value, static_cast<NodeId>(size()));
  if (is_new) nodes_.push_back({NodeKind::kConstant, Op::kNone, 0, 0, value});
  return entry->second;
}

NodeId Graph::operation(Op op, std::span<const NodeId> operands, Language language) {
  if (2 * size() >= operations_.size()) grow();
  const auto hash = static_cast<std::uint32_t>(hash_of(operands, id_of(op)) >> 32);
  const std::size_t mask = operations_.size() - 1;
  std::size_t at = hash & mask;
  for (; operations_[at].is_taken; at = (at + 1) & mask) {
    const Place& place = operations_[at];
    if (place.hash != hash || place.language != language) continue;
    const Node& node = nodes_[place.node];
    if (node.op == op && std::ranges::equal(this->operands(node), operands)) return place.node;
  }
  operations_[at] = {hash, static_cast<NodeId>(size()), language, true};
  nodes_.push_back({op == Op::kNone ? NodeKind::kCall : NodeKind::kOperation,
                    op,
                    static_cast<std::uint32_t>(operands_.size()),
                    static_cast<std::uint32_t>(operands.size()),
                    {}});
  operands_.insert(operands_.end(), operands.begin(), operands.end());
  return operations_[at].node;
}

void Graph::grow() {
  const std::size_t mask = std::bit_ceil(2 * size() + 16) - 1;
  for (const Place& place : std::exchange(operations_, std::vector<Place>(mask + 1))) {
    if (!place.is_taken) continue;
    std::size_t at = place.hash & mask;
    while (operations_[at].is_taken) at = (at + 1) & mask;
    operations_[at] = place;
  }
}

}  // namespace arcbatt::lang
