#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "kernels/isa.hpp"

namespace arcbatt::kernels {

namespace search {
struct Launch;
}

/// The search's kernels, and the memory that they work on. Each call returns when it is done.
class SearchDevice {
 public:
  /// It may outlive its device.
  using Memory = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

  SearchDevice() = default;
  SearchDevice(const SearchDevice&) = delete;
  SearchDevice& operator=(const SearchDevice&) = delete;
  virtual ~SearchDevice() = default;

  [[nodiscard]] virtual bool is_card() const = 0;
  /// Aligned for masks. Only the calls below and the kernels may follow the pointer.
  virtual Memory allocate(std::size_t bytes) = 0;
  virtual void write(void* target, const void* source, std::size_t bytes) = 0;
  virtual void read(void* target, const void* source, std::size_t bytes) = 0;
  virtual void zero(void* target, std::size_t bytes) = 0;
  virtual void run(const search::Launch& launch) = 0;
};

/// Threads may share it. Throws `std::invalid_argument` if this CPU does not support `isa`.
SearchDevice& cpu_search_device(Isa isa);

}  // namespace arcbatt::kernels
