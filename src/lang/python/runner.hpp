#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "lang/interpreter.hpp"

namespace arcbatt::lang::python {

struct Script;
class Vm;

/// Runs solvers in ordinary Python. No evaluation sees anything of another.
class Runner {
 public:
  /// A line of a traced solver, the name that it assigns, its text, and a way to the plain form of
  /// the value, if it has one.
  using Observer = std::function<void(std::uint32_t, std::string_view, std::string_view,
                                      const std::function<std::optional<lang::Value>()>&)>;

  explicit Runner(const Limits& budget);
  ~Runner();
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;

  /// The result's lists are tuples, and it is None if it has no plain form.
  Result run(const Script& script, const arc::Grid& input, std::span<const arc::Pair> demos);

  Machine& machine();
  void observe(Observer observer);

 private:
  Limits budget_;
  std::unique_ptr<Vm> vm_;
};

}  // namespace arcbatt::lang::python
