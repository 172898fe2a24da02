#pragma once

// Finding conditions that together tell some examples from others.

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "learn/bit_matrix.hpp"

namespace arcbatt::learn {

/// An AND of a few literals, with its description length.
struct Conjunction {
  static constexpr std::size_t kMostLiterals = 3;

  std::array<Literal, kMostLiterals> all_literals{};
  std::uint32_t size = 0;
  double bits = 0;
  int gain = 0;  ///< The wanted examples that it holds.

  [[nodiscard]] std::span<const Literal> literals() const { return {all_literals.data(), size}; }
  [[nodiscard]] Conjunction with(Literal literal, double literal_bits) const {
    Conjunction longer = *this;
    longer.all_literals.at(longer.size++) = literal;
    longer.bits += literal_bits;
    return longer;
  }
};

/// The positive and the negative examples for one conjunction, among the demos'.
struct ExampleSets {
  Bits wanted;
  Bits shunned;
  double bits = 0;  ///< Spent before any literal.
  int depth = 0;    ///< How many literals that lose no wanted example may come before the last.
};

/// A beam search for conjunctions of a matrix's rows. The fields are its settings.
struct ConjunctionSearch {
  const BitMatrix* matrix = nullptr;
  std::function<double(Literal)> bits_of;
  double worth = 1;  ///< The bits that it is worth to keep one wanted example.
  double most_bits = 0;
  std::uint32_t reach = 0;  ///< How many rows to look at. Later literals look at fewer.
  std::size_t results = 3;  ///< For each separation.
  /// A row that often matters, such as figure against ground. Each of its literals is tried as a
  /// start, whatever it loses.
  std::optional<std::uint32_t> split{};

  /// For each separation, the conjunctions that hold no shunned example and are the best trade-off
  /// of gain and bits, the best first. All take each step together, so that launches are few and
  /// full.
  std::vector<std::vector<Conjunction>> run(std::vector<ExampleSets> separations,
                                            Budget& budget) const;
};

}  // namespace arcbatt::learn
