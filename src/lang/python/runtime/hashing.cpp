// The hashes of 64-bit CPython, 3.8 and later. Those of None, strings and functions change from run
// to run there, so any will do.

#include <bit>
#include <cmath>

#include "lang/python/runtime/sets.hpp"

namespace arcbatt::lang::python {
namespace {

constexpr int kModulusBits = 61;
constexpr std::uint64_t kModulus = (std::uint64_t{1} << kModulusBits) - 1;

/// -1 is CPython's mark of an error.
constexpr std::int64_t unless_reserved(std::uint64_t hash, std::int64_t otherwise) {
  return hash == ~std::uint64_t{0} ? otherwise : static_cast<std::int64_t>(hash);
}

constexpr std::int64_t hash_of_small(std::int64_t number) { return number == -1 ? -2 : number; }

std::int64_t hash_of_integer(std::int64_t number) {
  if (!fits<std::int32_t>(number)) number %= static_cast<std::int64_t>(kModulus);
  return hash_of_small(number);
}

/// A number's hash is its value modulo 2^61 - 1, in which a doubling is a rotation.
std::int64_t hash_of_real(double number) {
  if (!std::isfinite(number)) return number > 0 ? 314'159 : number < 0 ? -314'159 : 0;
  int exponent = 0;
  const auto digits =
      static_cast<std::uint64_t>(std::ldexp(std::frexp(std::abs(number), &exponent), 53));
  const int turn = ((exponent - 53) % kModulusBits + kModulusBits) % kModulusBits;
  const auto rest =
      static_cast<std::int64_t>((digits << turn & kModulus) | digits >> (kModulusBits - turn));
  return hash_of_integer(number < 0 ? -rest : rest);
}

/// The rounds of xxHash.
class TupleHash {
 public:
  constexpr TupleHash& add(std::int64_t item) {
    sum_ = std::rotl(sum_ + static_cast<std::uint64_t>(item) * 14029467366897019727U, 31) *
           11400714785074694791U;
    return *this;
  }
  [[nodiscard]] constexpr std::int64_t of_size(std::size_t size) const {
    return unless_reserved(sum_ + (size ^ kStart ^ 3'527'539), 1'546'275'796);
  }

 private:
  static constexpr std::uint64_t kStart = 2870177450012600261U;
  std::uint64_t sum_ = kStart;
};

constexpr std::int64_t hash_of_pair(std::int64_t i, std::int64_t j) {
  return TupleHash().add(hash_of_small(i)).add(hash_of_small(j)).of_size(2);
}

std::int64_t hash_of_cell(int colour, std::int64_t i, std::int64_t j) {
  return TupleHash().add(hash_of_small(colour)).add(hash_of_pair(i, j)).of_size(2);
}

[[gnu::noinline]] std::int64_t hash_of_members(Vm& vm, Set& set) {
  std::uint64_t all = 0;
  const auto add_member = [&](std::uint64_t hash) {
    all ^= (hash ^ 89'869'747 ^ hash << 16) * 3'644'798'167U;
  };
  if (set.plain.kind() == Kind::kIndices || set.plain.kind() == Kind::kObject) {
    vm.charge(4 * std::uint64_t{set.used});
    for (const Key key : set.plain.keys()) {
      add_member(set.plain.kind() == Kind::kIndices
                     ? hash_of_pair(key_i(key), key_j(key))
                     : hash_of_cell(key_colour(key), key_i(key), key_j(key)));
    }
  } else {
    vm.charge(built(vm, set).mask);
    for_each_member(set, [&](const Set::Slot& slot) { add_member(slot.hash); });
  }
  all ^= (set.used + std::uint64_t{1}) * 1'927'868'237;
  all ^= all >> 11 ^ all >> 25;
  return unless_reserved(all * 69'069 + 907'133'923, 590'923'713);
}

[[gnu::noinline]] std::int64_t hash_of_tuple(Vm& vm, Value tuple) {
  const Nesting nesting(vm);
  vm.charge(4 * tuple.size());
  TupleHash hash;
  for (std::size_t n = 0; n < tuple.size(); ++n) hash.add(hash_of(vm, tuple[n]));
  return hash.of_size(tuple.size());
}

[[gnu::noinline]] std::int64_t hash_of_other(Vm& vm, Value value) {
  switch (value.tag()) {
    case Tag::kFloat: return hash_of_real(value.real());
    case Tag::kTriple:
    case Tag::kRow:
    case Tag::kGrid:
    case Tag::kTuple: return hash_of_tuple(vm, value);
    case Tag::kFrozenset: return value.as<Set>().hash = hash_of_members(vm, value.as<Set>());
    case Tag::kStr: {
      vm.charge(2 * value.size());
      TupleHash hash;
      for (const char letter : value.text()) hash.add(letter);
      return hash.of_size(0);
    }
    case Tag::kNone: return 0xfca86420;  // CPython's from 3.12 on.
    case Tag::kRange: return static_cast<std::int64_t>(value.size());
    case Tag::kNative:
    case Tag::kPrimitive: return value.extra();
    case Tag::kList:
    case Tag::kDeque:
    case Tag::kSet:
    case Tag::kDict:
    case Tag::kView:
    case Tag::kSlice: raise(Reason::kTypeError);
    // Never an address, so that results repeat. A function's size is its number.
    default: return static_cast<std::int64_t>(value.size());
  }
}

}  // namespace

std::int64_t hash_of_place(std::int64_t i, std::int64_t j) { return hash_of_pair(i, j); }

std::int64_t hash_of(Vm& vm, Value value) {
  if (value.is(Tag::kCell)) return hash_of_cell(value.colour(), value.i(), value.j());
  if (value.is(Tag::kPair)) return hash_of_pair(value.i(), value.j());
  if (value.is(Tag::kFrozenset) && value.as<Set>().hash != -1) return value.as<Set>().hash;
  return value.is_integer() ? hash_of_integer(value.number()) : hash_of_other(vm, value);
}

}  // namespace arcbatt::lang::python
