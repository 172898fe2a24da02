#include "dsl/graph.hpp"

namespace arcbatt::dsl {

NodeId Graph::constant(Value value) {
  const auto [entry, is_new] = constants_.try_emplace(value, static_cast<NodeId>(size()));
  if (is_new) nodes_.push_back({NodeKind::kConstant, Op::kNone, 0, 0, value});
  return entry->second;
}

NodeId Graph::operation(Op op, std::span<const NodeId> operands, Language language) {
  std::u32string key(operands.begin(), operands.end());
  key.push_back(char32_t{id_of(op)} << 8 | static_cast<char32_t>(language));
  const auto [entry, is_new] = operations_.try_emplace(std::move(key), static_cast<NodeId>(size()));
  if (is_new) {
    nodes_.push_back({op == Op::kNone ? NodeKind::kCall : NodeKind::kOperation,
                      op,
                      static_cast<std::uint32_t>(operands_.size()),
                      static_cast<std::uint32_t>(operands.size()),
                      {}});
    operands_.insert(operands_.end(), operands.begin(), operands.end());
  }
  return entry->second;
}

}  // namespace arcbatt::dsl
