#pragma once

#include <optional>
#include <span>

#include "engine/devices.hpp"
#include "engine/grid_request.hpp"
#include "lang/machine.hpp"

namespace arcbatt::engine {

/// Answers the interpreter's heavy calls from the batch kernels: from results made ahead for the
/// input grid, and otherwise with a batch of one.
class KernelShortcuts final : public lang::Shortcuts {
 public:
  struct Prepared {
    GridRequest request;
    RequestBatch::Ticket ticket;
  };

  explicit KernelShortcuts(Devices& devices) : devices_(devices) {}

  /// `batch` has been run, and holds the answers to what was `prepared` for the grid `input`.
  void set_input(lang::Value input, const RequestBatch& batch, std::span<const Prepared> prepared) {
    input_ = input;
    batch_ = &batch;
    prepared_ = prepared;
  }

  std::optional<lang::Value> answer(lang::Machine& machine, lang::Op op,
                                    lang::Arguments args) override;

 private:
  std::optional<GridAnswer> find_answer(lang::Value grid, const GridRequest& request);
  std::optional<lang::Value> occurrences(lang::Machine& machine, lang::Value grid,
                                         lang::Value object);
  std::optional<lang::Value> gravitate(const lang::Machine& machine, lang::Value from,
                                       lang::Value to);
  bool pack(lang::Value grid);

  kernels::Board board_{};
  Devices& devices_;
  lang::Value input_;
  const RequestBatch* batch_ = nullptr;
  std::span<const Prepared> prepared_;
  RequestBatch single_;
};

}  // namespace arcbatt::engine
