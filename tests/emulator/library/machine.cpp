// Settings, cards and errors.

#include "tests/emulator/library/machine.hpp"

#include <charconv>
#include <cstdlib>
#include <cstring>
#include <string>
#include <utility>

namespace arcbatt::emulator {
namespace {

constexpr int kMultiprocessors = 2;

template <class T>
void read_variable(const char* suffix, T& setting) {
  const std::string name = std::string("ARCBATT_EMULATOR_") + suffix;
  const char* text = std::getenv(name.c_str());
  if (text == nullptr) return;
  const char* end = text + std::strlen(text);
  std::uint64_t number = 0;
  const auto parsed = std::from_chars(text, end, number);
  if (parsed.ec != std::errc() || parsed.ptr != end) throw Fault(name + " is not a whole number");
  setting = static_cast<T>(number);
}

cudaError_t presence() {
  if (!machine().settings.driver) return cudaErrorInsufficientDriver;
  return machine().settings.cards > 0 ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t presence_of(int ordinal) {
  if (presence() != cudaSuccess) return presence();
  return ordinal >= 0 && ordinal < machine().settings.cards ? cudaSuccess : cudaErrorInvalidDevice;
}

}  // namespace

Settings settings_from_environment() {
  Settings settings;
  read_variable("DRIVER", settings.driver);
  read_variable("CARDS", settings.cards);
  read_variable("FREE_BYTES", settings.free_bytes);
  read_variable("MAX_ALLOCATION", settings.max_allocation);
  read_variable("FAIL_LAUNCH", settings.fail_launch);
  read_variable("SEED", settings.seed);
  return settings;
}

Machine& machine() {
  static Machine instance{settings_from_environment(), {}};
  return instance;
}

void configure(const Settings& settings) { machine() = {settings, {}}; }

Counters counters() { return machine().counters; }

cudaError_t report(cudaError_t error) {
  if (error != cudaSuccess) machine().last_error = error;
  return error;
}

cudaError_t status() {
  return report(presence() != cudaSuccess ? presence() : machine().sticky_error);
}

}  // namespace arcbatt::emulator

using namespace arcbatt::emulator;

const char* cudaGetErrorString(cudaError_t error) {
  switch (error) {
    case cudaSuccess: return "no error";
    case cudaErrorMemoryAllocation: return "out of memory";
    case cudaErrorInsufficientDriver: return "CUDA driver version is insufficient";
    case cudaErrorNoDevice: return "no CUDA-capable device is detected";
    case cudaErrorInvalidDevice: return "invalid device ordinal";
    case cudaErrorNotReady: return "device not ready";
    case cudaErrorLaunchFailure: break;
  }
  return "unspecified launch failure";
}

cudaError_t cudaGetLastError() {
  status();
  return std::exchange(machine().last_error, cudaSuccess);
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = machine().settings.driver ? CUDART_VERSION : 0;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  if (presence() == cudaSuccess) *count = machine().settings.cards;
  return report(presence());
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int ordinal) {
  if (presence_of(ordinal) != cudaSuccess) return report(presence_of(ordinal));
  *properties = {"warp emulator", {}, machine().settings.free_bytes, 6, 0, kMultiprocessors};
  properties->uuid.bytes[0] = '\xee';
  properties->uuid.bytes[15] = static_cast<char>(ordinal);
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr /*attribute*/, int ordinal) {
  *value = kMultiprocessors;
  return report(presence_of(ordinal));
}

cudaError_t cudaSetDevice(int ordinal) {
  if (presence_of(ordinal) != cudaSuccess) return report(presence_of(ordinal));
  machine().card = ordinal;
  return status();
}
