#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "lang/language.hpp"

namespace arcbatt::engine {

/// Writes random well-typed solvers, closures and all.
///
/// A type is a string: i integer, k colour, v pair, c cell, g grid, sT a set of T, tT a tuple of T,
/// and A>B a function.
class RandomPrograms {
 public:
  explicit RandomPrograms(lang::Language language);

  /// The same text for the same seed. Its grid shows as much as it can of a value of some type.
  std::string solver(std::uint64_t seed);

 private:
  using Type = std::string;

  struct Signature {
    std::string name;
    std::vector<Type> parameters;

    /// Its call is not written as its parameters suggest, so it cannot be bound.
    [[nodiscard]] bool is_special() const { return name == "rapply" || name == "power"; }
  };

  void add_signatures(const std::string& lines);
  void measure_distances();
  std::size_t below(std::size_t count) { return random_() % count; }
  template <class List>
  const auto& any_of(const List& list) {
    return list[below(list.size())];
  }

  std::string value(const Type& type, int depth);
  std::string literal(const Type& type);
  std::string function(const Type& from, const Type& to, int depth);
  std::string through(const Type& from, const Signature& last, std::size_t position, int depth);
  std::string closure_maker(const Type& from, const Type& to, int depth);
  std::string assign(const Type& type, const std::string& expression);
  [[nodiscard]] int distance(const Type& from, const Type& to) const;

  bool dialect_;
  std::map<Type, std::vector<Signature>> by_result_;
  std::map<std::pair<Type, Type>, int> distances_;  ///< The fewest calls from one type to another.
  std::mt19937_64 random_;
  std::map<Type, std::vector<std::string>> variables_;
  std::string body_;
  int lines_ = 0;
};

}  // namespace arcbatt::engine
