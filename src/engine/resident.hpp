#pragma once

// Handles for `Engine::load`, `compile`, `apply`, `score` and `fetch`. They are cheap to copy,
// never change, and work only with the engine that made them.

#include <cstddef>
#include <memory>

namespace arcbatt::engine {

/// A function from grid to grid, compiled and lowered once.
class Operation {
 public:
  struct Compiled;

 private:
  friend class ResidentExecutor;
  std::shared_ptr<const Compiled> compiled_;
};

/// Values that stay where they were computed. Each is a grid, or the mark of an operation that gave
/// none, which later operations pass on.
class ResidentBatch {
 public:
  struct Values;

  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  friend class ResidentExecutor;
  std::shared_ptr<Values> values_;
  std::size_t size_ = 0;
};

}  // namespace arcbatt::engine
