#include "kernels/search_device.hpp"

#include <cstring>
#include <new>

#include "kernels/cpu/routines.hpp"
#include "kernels/cpu_device.hpp"
#include "kernels/search/store.hpp"

namespace arcbatt::kernels {
namespace {

class VectorSearchDevice final : public SearchDevice {
 public:
  explicit VectorSearchDevice(SearchRoutine* routine) : routine_(routine) {}

  [[nodiscard]] bool is_card() const override { return false; }

  Memory allocate(std::size_t bytes) override {
    static constexpr std::align_val_t kAlignment{alignof(Mask)};
    return {static_cast<std::byte*>(::operator new(bytes, kAlignment)),
            [](std::byte* memory) { ::operator delete(memory, kAlignment); }};
  }

  void write(void* target, const void* source, std::size_t bytes) override {
    std::memcpy(target, source, bytes);
  }
  void read(void* target, const void* source, std::size_t bytes) override {
    std::memcpy(target, source, bytes);
  }
  void zero(void* target, std::size_t bytes) override { std::memset(target, 0, bytes); }

  void run(const search::Launch& launch) override {
    thread_local const auto scratch = std::make_unique_for_overwrite<search::Scratch>();
    routine_(launch, *scratch);
  }

 private:
  SearchRoutine* routine_;
};

}  // namespace

SearchDevice& cpu_search_device(Isa isa) {
  [[maybe_unused]] const Isa supported = cpu_device(isa).isa();
#ifdef __x86_64__
  static VectorSearchDevice avx512(run_search_avx512);
  static VectorSearchDevice avx2(run_search_avx2);
  if (supported == Isa::kAvx512) return avx512;
  if (supported == Isa::kAvx2) return avx2;
#endif
  static VectorSearchDevice portable(run_search_portable);
  return portable;
}

}  // namespace arcbatt::kernels
