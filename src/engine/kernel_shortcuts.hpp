#pragma once

#include <optional>
#include <span>

#include "dsl/machine.hpp"
#include "engine/devices.hpp"
#include "engine/grid_request.hpp"

namespace arcbatt::engine {

/// Answers the interpreter's heavy calls from the batch kernels: from results made ahead for the
/// input grid, and otherwise with a batch of one.
class KernelShortcuts final : public dsl::Shortcuts {
 public:
  struct Prepared {
    GridRequest request;
    RequestBatch::Ticket ticket;
  };

  explicit KernelShortcuts(Devices& devices) : devices_(devices) {}

  /// `batch` has been run, and holds the answers to what was `prepared` for the grid `input`.
  void set_input(dsl::Value input, const RequestBatch& batch, std::span<const Prepared> prepared) {
    input_ = input;
    batch_ = &batch;
    prepared_ = prepared;
  }

  std::optional<dsl::Value> answer(dsl::Machine& machine, dsl::Op op, dsl::Arguments args) override;

 private:
  std::optional<GridAnswer> find_answer(dsl::Value grid, const GridRequest& request);
  std::optional<dsl::Value> occurrences(dsl::Machine& machine, dsl::Value grid, dsl::Value object);
  std::optional<dsl::Value> gravitate(const dsl::Machine& machine, dsl::Value from, dsl::Value to);
  bool pack(dsl::Value grid);

  kernels::Board board_{};
  Devices& devices_;
  dsl::Value input_;
  const RequestBatch* batch_ = nullptr;
  std::span<const Prepared> prepared_;
  RequestBatch single_;
};

}  // namespace arcbatt::engine
