#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "arc/task.hpp"
#include "engine/battery.hpp"
#include "lang/limits.hpp"

namespace arcbatt::engine {

/// Users' scoring programs: the functions `differ` and `differ_NAME` of some files. They run in
/// the interpreter.
class Differs {
 public:
  static constexpr int kFullScore = 1000;

  /// Throws `InputError` for a differ that is outside the language, or a file without any.
  Differs(std::span<const SourceFile> files, const lang::Limits& budget);
  ~Differs();
  Differs(const Differs&) = delete;
  Differs& operator=(const Differs&) = delete;

  [[nodiscard]] const std::vector<std::string>& names() const;

  /// Sets each of `scores` to what its differ makes of `output` as an answer to that demo.
  void score(const arc::Task& task, std::size_t demo, const arc::Grid& output,
             std::span<std::uint16_t> scores);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace arcbatt::engine
