#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ops/picture.hpp"

namespace arcbatt::ops {

/// The cells of one object. They point into the `Objects` that found it.
struct Object {
  std::span<const Offset> places;  ///< The first is the first in reading order.
  Box box;

  [[nodiscard]] int size() const { return static_cast<int>(places.size()); }
};

/// A layer's objects, in reading order of their first cells.
class Objects {
 public:
  static constexpr int kNone = -1;

  /// Of the places of a connected object, after its first.
  enum class Order : std::uint8_t { kAny, kBreadthFirst };

  Objects(const Grid& layer, Reading reading, Order order = Order::kAny);
  Objects(Objects&&) = default;
  Objects& operator=(Objects&&) = default;
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;
  ~Objects() = default;

  [[nodiscard]] int size() const { return static_cast<int>(list_.size()); }
  const Object& operator[](int position) const { return list_[position]; }
  [[nodiscard]] auto begin() const { return list_.begin(); }
  [[nodiscard]] auto end() const { return list_.end(); }
  /// The position of the object at any place, or `kNone`.
  [[nodiscard]] int owner(Offset place) const {
    return frame_.contains(place) ? owners_[place.i * frame_.width + place.j] : kNone;
  }

 private:
  /// Returns false if the layer does not fit a board.
  bool find_on_board(const Grid& layer, Reading reading);
  void flood(const Grid& layer, Reading reading);
  void group(const Grid& layer, Reading reading);
  /// Makes an object of the next `count` places.
  void add_object(std::size_t count);

  Box frame_;
  std::vector<std::int16_t> owners_;
  std::vector<Offset> places_;
  std::vector<Object> list_;
};

/// The object alone, in its bounding box.
Grid cut_out(const Grid& layer, const Object& object);
Census census_of(const Grid& layer, const Object& object);

}  // namespace arcbatt::ops
