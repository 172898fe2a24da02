#pragma once

#include <cstddef>
#include <vector>

#include "search/near_miss.hpp"

namespace arcbatt::search {

/// The near misses for a whole task, from every stage and view. Evolution has the other
/// stages mend them.
class NearMissPool {
 public:
  struct Member {
    NearMiss near_miss;
    double wrong = 0;    ///< Its wrong cells, as a share of those of a trivial guess.
    double spoiled = 0;  ///< Likewise, for the wrong cells that the input had right.
    int tries = 0;
  };

  /// The bits that it is worth to have none wrong, and none spoiled, rather than all.
  struct Weights {
    double wrong = 0;
    double spoiled = 0;
  };

  explicit NearMissPool(const Problem& task);

  /// Keeps the shortest program for each result, and drops the least promising when it is full.
  void offer(NearMiss near_miss);

  /// The most promising that is shorter than `most_bits`, or null. Each try lowers a member's rank.
  /// It is valid until the next offer.
  Member* choose(Weights weights, double most_bits);

 private:
  const Problem& task_;
  double scale_ = 1;
  std::vector<Member> members_;
};

}  // namespace arcbatt::search
