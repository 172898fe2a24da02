#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "lang/language.hpp"
#include "lang/operations.hpp"
#include "lang/order.hpp"
#include "lang/value.hpp"

namespace arcbatt::lang {

using NodeId = std::uint32_t;

enum class NodeKind : std::uint8_t {
  kParameter,
  kConstant,
  kOperation,
  kCall,  ///< Of a function that is known only at run time: the first operand.
};

/// One expression of a `Graph`.
struct Node {
  NodeKind kind = NodeKind::kParameter;
  Op op = Op::kNone;
  std::uint32_t first_operand = 0;
  std::uint32_t operand_count = 0;
  Value constant;
};

/// Expressions in which equal ones are one node. Parameters come first, and a node's operands
/// come before it.
class Graph {
 public:
  explicit Graph(std::size_t parameters = 0) : nodes_(parameters) {}

  NodeId constant(Value value);
  /// `Op::kNone` makes a `kCall`. The same operation can differ between the languages.
  NodeId operation(Op op, std::span<const NodeId> operands, Language language);

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  const Node& operator[](NodeId id) const { return nodes_[id]; }
  [[nodiscard]] std::span<const NodeId> operands(const Node& node) const {
    return std::span(operands_).subspan(node.first_operand, node.operand_count);
  }

 private:
  /// Keeps True apart from 1, so that each prints as it was written.
  struct ConstantOrder {
    bool operator()(Value a, Value b) const {
      return a.is_boolean() != b.is_boolean() ? b.is_boolean() : Ascending()(a, b);
    }
  };

  struct Place {
    std::uint32_t hash = 0;
    NodeId node = 0;
    Language language{};
    bool is_taken = false;
  };

  void grow();

  std::vector<Node> nodes_;
  std::vector<NodeId> operands_;
  std::map<Value, NodeId, ConstantOrder> constants_;
  /// Open addressing: in a large battery a map of linked nodes mostly waits for memory.
  std::vector<Place> operations_;
};

/// A node that a program computes, and what to blame if it fails.
struct Step {
  NodeId node = 0;
  std::uint32_t line = 0;
  PrimitiveId primitive = 0;
  bool watches_order = false;  ///< As `Machine::watches_order`.
};

/// A solver within a graph whose parameters are the input grid and the demos.
struct Program {
  static constexpr NodeId kInput = 0;
  static constexpr NodeId kDemos = 1;

  Language language = Language::kArcDsl;
  bool reads_demos = false;
  std::vector<Step> steps;  ///< Every node that it computes, in the order of its text.
  NodeId result = 0;
};

}  // namespace arcbatt::lang
