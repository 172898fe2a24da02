#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

namespace arcbatt::learn {

/// The few items of highest score, the highest first. Of equals it keeps the earlier.
template <class Item>
class Best {
 public:
  struct Entry {
    double score;
    Item item;
  };

  explicit Best(std::size_t most) : most_(most) {}

  [[nodiscard]] bool would_take(double score) const {
    return entries_.size() < most_ || score > entries_.back().score;
  }
  void add(double score, const Item& item) {
    if (!would_take(score)) return;
    entries_.insert(std::ranges::upper_bound(entries_, score, std::greater(), &Entry::score),
                    {score, item});
    if (entries_.size() > most_) entries_.pop_back();
  }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::size_t most_;
  std::vector<Entry> entries_;
};

}  // namespace arcbatt::learn
