#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "jobs/journal/checks.hpp"

// The items of CBOR (RFC 8949) that journals use.
namespace arcbatt::jobs::journal {

enum class Major : std::uint8_t { kUnsigned = 0, kNegative = 1, kBytes = 2, kArray = 4, kMap = 5 };
enum class Simple : std::uint8_t { kFalse = 0xf4, kTrue, kNull, kFloat = 0xfa, kDouble };

class CborWriter {
 public:
  /// `number` is an integer's value, or the length of what follows.
  void head(Major major, std::uint64_t number) {
    const unsigned start = static_cast<unsigned>(major) << 5;
    if (number < 24) return big_endian(start | number, 1);
    const unsigned size = std::bit_ceil((static_cast<unsigned>(std::bit_width(number)) + 7) / 8);
    big_endian(start | (24 + std::countr_zero(size)), 1);
    big_endian(number, size);
  }
  void integer(std::int64_t value) {
    head(value < 0 ? Major::kNegative : Major::kUnsigned, value < 0 ? ~value : value);
  }
  void simple(Simple item) { big_endian(static_cast<std::uint64_t>(item), 1); }
  void real(float value) {
    simple(Simple::kFloat);
    big_endian(std::bit_cast<std::uint32_t>(value), 4);
  }
  void real(double value) {
    simple(Simple::kDouble);
    big_endian(std::bit_cast<std::uint64_t>(value), 8);
  }
  // Inlined, it draws false overflow warnings from g++ 12.
  [[gnu::noinline]] void bytes(std::span<const std::byte> part) {
    head(Major::kBytes, part.size());
    bytes_.insert(bytes_.end(), part.begin(), part.end());
  }

  Bytes take() { return std::move(bytes_); }

 private:
  void big_endian(std::uint64_t value, unsigned size) {
    while (size-- > 0) bytes_.push_back(static_cast<std::byte>(value >> 8 * size));
  }

  Bytes bytes_;
};

/// Throws `InputError` for any item but the one that is asked for.
class CborReader {
 public:
  explicit CborReader(std::span<const std::byte> bytes) : rest_(bytes) {}

  [[nodiscard]] bool is_done() const { return rest_.empty(); }
  [[nodiscard]] bool comes(Major major) const {
    return !is_done() && static_cast<Major>(rest_[0] >> 5) == major;
  }
  /// Passes the item's first byte, if it comes next.
  bool takes(Simple item) {
    if (is_done() || static_cast<Simple>(rest_[0]) != item) return false;
    take(1);
    return true;
  }

  std::uint64_t head(Major major) {
    expect(comes(major));
    const std::uint64_t small = big_endian(1) & 31;
    expect(small < 28);
    return small < 24 ? small : big_endian(1 << (small - 24));
  }
  /// No more than the bytes that are left.
  std::size_t length(Major major) {
    const std::uint64_t count = head(major);
    expect(count <= rest_.size());
    return count;
  }
  std::span<const std::byte> bytes() { return take(length(Major::kBytes)); }
  void real(float& value) {
    expect(takes(Simple::kFloat));
    value = std::bit_cast<float>(static_cast<std::uint32_t>(big_endian(4)));
  }
  void real(double& value) {
    expect(takes(Simple::kDouble));
    value = std::bit_cast<double>(big_endian(8));
  }

  static void expect(bool is_sound) {
    if (!is_sound) require(false, "a field");
  }

 private:
  std::span<const std::byte> take(std::size_t size) {
    expect(size <= rest_.size());
    return std::exchange(rest_, rest_.subspan(size)).first(size);
  }
  std::uint64_t big_endian(std::size_t size) {
    std::uint64_t value = 0;
    for (const std::byte part : take(size)) value = value << 8 | static_cast<std::uint64_t>(part);
    return value;
  }

  std::span<const std::byte> rest_;
};

}  // namespace arcbatt::jobs::journal
