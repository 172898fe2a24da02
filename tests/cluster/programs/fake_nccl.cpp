// A stand-in for libnccl.so.2 that moves data between processes through files. Like the real one
// with `blocking = 0`, it finishes a call only after some polling, and refuses another until then.
//
// FAKE_NCCL_FOLDER  holds the files, and log.RANK, with a line for each call that finished.
// FAKE_NCCL_FAULTS  is a list of STAGE:FAULT. The stages are id, init, broadcast, sum and abort.
//   fail    The call returns an error.
//   late    The peers get this rank's data, but it gets garbage, and then an error when polled.
//   stall   The call stays in progress for ever.
//   block   The call never returns.
//   signal  The rank is asked to stop.
//   garble  The call succeeds with every bit of its first 8 bytes flipped.
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iterator>
#include <string>
#include <vector>

#include "cluster/nccl_abi.hpp"

namespace {

using namespace arcbatt::cluster::nccl;
using Parts = std::vector<std::string>;

constexpr Result kSystemError = 2;
constexpr Result kInvalidArgument = 4;
constexpr Result kInvalidUsage = 5;
constexpr Result kRemoteError = 6;

std::string variable(const char* name, const char* otherwise = "") {
  const char* value = std::getenv(name);
  return value == nullptr ? otherwise : value;
}

std::string in_folder(const std::string& name) { return variable("FAKE_NCCL_FOLDER") + "/" + name; }

bool has_fault(const std::string& stage, const std::string& fault) {
  return variable("FAKE_NCCL_FAULTS").find(stage + ":" + fault) != std::string::npos;
}

void record(const std::string& line) {
  std::ofstream(in_folder("log." + variable("OMPI_COMM_WORLD_RANK", "0")), std::ios::app)
      << line << '\n';
}

Result enter(const std::string& stage) {
  if (has_fault(stage, "signal")) kill(getpid(), SIGUSR1);
  while (has_fault(stage, "block")) pause();
  return has_fault(stage, "fail") ? kSystemError : kSuccess;
}

/// Every call is one exchange: each rank writes its part, and reads all once they exist.
class Communicator {
 public:
  Communicator(const UniqueId& id, int rank, int ranks)
      : id_(id.bytes.data()), rank_(rank), ranks_(ranks) {}

  [[nodiscard]] int rank() const { return rank_; }

  Result begin(const std::string& stage, const std::string& part, void* output,
               std::function<std::string(const Parts&)> combine) {
    if (state_ != kSuccess) return kInvalidUsage;
    if (const Result result = enter(stage); result != kSuccess) return result;
    stage_ = stage;
    output_ = output;
    combine_ = std::move(combine);
    polls_ = 0;
    ++exchange_;
    if (!has_fault(stage, "stall")) {
      std::ofstream(path(rank_) + ".new", std::ios::binary) << part;
      std::filesystem::rename(path(rank_) + ".new", path(rank_));
    }
    return state_ = kInProgress;
  }

  Result poll() {
    if (state_ != kInProgress || ++polls_ < 3) return state_;
    Parts parts;
    for (int rank = 0; rank < ranks_; ++rank) {
      std::ifstream file(path(rank), std::ios::binary);
      if (!file) return state_;
      parts.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
      if (parts.back().size() != parts.front().size()) return state_ = kInvalidUsage;
    }
    std::string result = combine_(parts);
    const bool late = has_fault(stage_, "late");
    if (late || has_fault(stage_, "garble")) {
      for (std::size_t i = 0; i < 8 && i < result.size(); ++i) result[i] ^= '\xff';
    }
    result.copy(static_cast<char*>(output_), result.size());
    if (!late) record(stage_ + " " + std::to_string(rank_) + "/" + std::to_string(ranks_));
    return state_ = late ? kRemoteError : kSuccess;
  }

 private:
  [[nodiscard]] std::string path(int rank) const {
    return in_folder(id_ + "." + std::to_string(exchange_) + "." + std::to_string(rank));
  }

  std::string id_;
  int rank_;
  int ranks_;
  int exchange_ = 0;
  int polls_ = 0;
  Result state_ = kSuccess;
  std::string stage_;
  void* output_ = nullptr;
  std::function<std::string(const Parts&)> combine_;
};

std::string add_up(const Parts& parts) {
  std::vector<std::uint64_t> sums(parts.front().size() / 8);
  for (const std::string& part : parts) {
    for (std::size_t i = 0; i < sums.size(); ++i) {
      std::uint64_t term = 0;
      std::memcpy(&term, &part[i * 8], 8);
      sums[i] += term;
    }
  }
  return {reinterpret_cast<const char*>(sums.data()), sums.size() * 8};
}

}  // namespace

extern "C" {

const char* ncclGetErrorString(Result result) {
  if (result == kSystemError) return "unhandled system error";
  return result == kRemoteError ? "remote process exited" : "invalid usage";
}

Result ncclGetUniqueId(UniqueId* id) {
  *id = {};
  ("id" + std::to_string(getpid())).copy(id->bytes.data(), id->bytes.size() - 1);
  return enter("id");
}

Result ncclCommInitRankConfig(Comm* comm, int ranks, UniqueId id, int rank, Config* config) {
  if (config->magic != 0xcafebeef || config->blocking != 0 || rank >= ranks)
    return kInvalidArgument;
  auto* made = new Communicator(id, rank, ranks);
  *comm = made;
  return made->begin("init", "", nullptr, [](const Parts& parts) { return parts.front(); });
}

Result ncclCommGetAsyncError(Comm comm, Result* state) {
  *state = static_cast<Communicator*>(comm)->poll();
  return kSuccess;
}

Result ncclCommAbort(Comm comm) {
  const Result result = enter("abort");
  delete static_cast<Communicator*>(comm);
  record("abort");
  return result;
}

Result ncclBroadcast(const void* from, void* to, std::size_t count, int type, int root, Comm comm,
                     Stream /*stream*/) {
  if (type != kUint8) return kInvalidArgument;
  auto& self = *static_cast<Communicator*>(comm);
  const std::string part = self.rank() == root ? std::string(static_cast<const char*>(from), count)
                                               : std::string(count, '?');
  return self.begin("broadcast", part, to, [root](const Parts& parts) { return parts[root]; });
}

Result ncclAllReduce(const void* from, void* to, std::size_t count, int type, int operation,
                     Comm comm, Stream /*stream*/) {
  if (type != kUint64 || operation != kSum) return kInvalidArgument;
  const std::string part(static_cast<const char*>(from), count * 8);
  return static_cast<Communicator*>(comm)->begin("sum", part, to, add_up);
}
}
