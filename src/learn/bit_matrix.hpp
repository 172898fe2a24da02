#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "kernels/search/runner.hpp"
#include "learn/bits.hpp"

namespace arcbatt::learn {

/// A row of a matrix, or its complement.
struct Literal {
  std::uint32_t row = 0;
  bool is_negated = false;

  bool operator==(const Literal&) const = default;
};

/// Conditions on a device: for each a row with a bit for each example, the cheapest rows first. The
/// first words of a row are the demos' examples, which can be searched, and the rest the tests'.
class BitMatrix {
 public:
  struct Shape {
    std::size_t words = 0;
    std::size_t demo_words = 0;  ///< At most 1,024.
  };

  /// Asks for literals that hold none of `shunned` and many of `wanted`. Neither set is empty, and
  /// both have the demos' words.
  struct Query {
    BitSpan shunned;
    BitSpan wanted;
    std::uint32_t end = 0;  ///< It looks only at the rows before this.
  };

  struct Match {
    Literal literal;
    int count = 0;  ///< How many wanted examples it holds.
  };

  /// The room that a matrix takes in an arena, beyond its rows' words.
  static std::size_t bytes_for(std::size_t rows, Shape shape);

  /// Indexes rows that are already on the device, and start at these `places` of `words`.
  BitMatrix(kernels::search::Arena& arena, const std::uint32_t* words,
            std::vector<std::uint32_t> places, Shape shape, Budget& budget);

  [[nodiscard]] std::uint32_t size() const { return matrix_.rows; }
  [[nodiscard]] Bits row(std::uint32_t number) const;

  /// For each query, in an order that no device changes: literals that hold none of its shunned
  /// examples. It gives only the best few of each thousand rows, and overlooks those with few of
  /// the wanted.
  std::vector<std::vector<Match>> sift(std::span<const Query> queries, Budget& budget) const;

 private:
  void sift_at_once(std::span<const Query> queries, std::vector<Match>* matches,
                    Budget& budget) const;

  kernels::search::Runner* runner_;
  Shape shape_;
  std::vector<std::uint32_t> places_;
  kernels::search::Matrix matrix_{};
  kernels::search::SiftQuery* queries_ = nullptr;
  std::uint32_t* sets_ = nullptr;
  kernels::search::Match* matches_ = nullptr;
};

}  // namespace arcbatt::learn
