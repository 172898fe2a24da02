#include "cluster/mpi_group.hpp"

#include <mpi.h>

#include <climits>
#include <list>
#include <map>
#include <stdexcept>

#include "cluster/host.hpp"

// MPI's default handler aborts the job on any error, so no call's result needs checking.
namespace arcbatt::cluster {
namespace {

struct Transfer {
  Message message;
  MPI_Request request = MPI_REQUEST_NULL;
};

bool is_finished(MPI_Request& request) {
  int finished = 0;
  MPI_Test(&request, &finished, MPI_STATUS_IGNORE);
  return finished != 0;
}

int mpi_count(std::size_t size) {
  if (size > INT_MAX) throw std::length_error("a message between ranks is over 2 GB");
  return static_cast<int>(size);
}

class MpiGroup final : public Group {
 public:
  MpiGroup(MPI_Comm comm, std::function<void()> watch) : comm_(comm) {
    MPI_Comm_rank(comm_, &rank_);
    MPI_Comm_size(comm_, &size_);
    set_watch(std::move(watch));
  }
  ~MpiGroup() override { comm_ == MPI_COMM_WORLD ? MPI_Finalize() : MPI_Comm_free(&comm_); }

  std::unique_ptr<Group> split(int side) override {
    barrier();  // Splitting spins, so the early ranks sleep here first.
    MPI_Comm part = MPI_COMM_NULL;
    MPI_Comm_split(comm_, side, rank_, &part);
    return std::make_unique<MpiGroup>(part, watch_);
  }

  std::unique_ptr<Group> split_by_host() override {
    MPI_Comm part = MPI_COMM_NULL;
    MPI_Comm_split_type(comm_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &part);
    return std::make_unique<MpiGroup>(part, watch_);
  }

  void barrier() override {
    MPI_Ibarrier(comm_, &collective_);
    finish();
  }

  void broadcast_bytes(Bytes& bytes, int root) override {
    int count = mpi_count(bytes.size());
    MPI_Ibcast(&count, 1, MPI_INT, root, comm_, &collective_);
    finish();
    bytes.resize(count);
    MPI_Ibcast(bytes.data(), count, MPI_BYTE, root, comm_, &collective_);
    finish();
  }

  void sum(std::span<std::uint64_t> counters) override {
    MPI_Iallreduce(MPI_IN_PLACE, counters.data(), mpi_count(counters.size()), MPI_UINT64_T, MPI_SUM,
                   comm_, &collective_);
    finish();
  }

  int lowest(int value) override {
    MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MIN, comm_, &collective_);
    finish();
    return value;
  }

  std::vector<Bytes> gather_bytes(const Bytes& bytes) override {
    const int count = mpi_count(bytes.size());
    std::vector<int> counts(rank_ == 0 ? size_ : 0);
    MPI_Igather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, 0, comm_, &collective_);
    finish();

    std::vector<int> offsets;
    std::size_t total = 0;
    for (const int part : counts) {
      offsets.push_back(mpi_count(total));
      total += part;
    }
    Bytes joined(total);
    MPI_Igatherv(bytes.data(), count, MPI_BYTE, joined.data(), counts.data(), offsets.data(),
                 MPI_BYTE, 0, comm_, &collective_);
    finish();

    std::vector<Bytes> parts;
    parts.reserve(counts.size());
    for (std::size_t i = 0; i < counts.size(); ++i) {
      parts.emplace_back(joined.begin() + offsets[i], joined.begin() + offsets[i] + counts[i]);
    }
    return parts;
  }

  void send(int to, Tag tag, Bytes&& bytes) override {
    const int count = mpi_count(bytes.size());
    Transfer& transfer = outgoing_.emplace_back(Transfer{{rank_, std::move(bytes)}});
    MPI_Isend(transfer.message.bytes.data(), count, MPI_BYTE, to, static_cast<int>(tag), comm_,
              &transfer.request);
  }

  std::size_t unfinished_sends() override {
    outgoing_.remove_if([](Transfer& transfer) { return is_finished(transfer.request); });
    return outgoing_.size();
  }

  std::optional<Message> receive(Tag tag) override {
    // A large message may need its sender's help, which comes only at that rank's ticks. So all
    // that have been announced are begun, and none is waited for.
    std::list<Transfer>& queue = incoming_[tag];
    for (;;) {
      int found = 0;
      MPI_Message handle = MPI_MESSAGE_NULL;
      MPI_Status status;
      MPI_Improbe(MPI_ANY_SOURCE, static_cast<int>(tag), comm_, &found, &handle, &status);
      if (found == 0) break;
      int count = 0;
      MPI_Get_count(&status, MPI_BYTE, &count);
      Transfer& transfer = queue.emplace_back(Transfer{{status.MPI_SOURCE, Bytes(count)}});
      MPI_Imrecv(transfer.message.bytes.data(), count, MPI_BYTE, &handle, &transfer.request);
    }
    if (queue.empty() || !is_finished(queue.front().request)) return std::nullopt;
    Message message = std::move(queue.front().message);
    queue.pop_front();
    return message;
  }

 private:
  void abort_others(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

  /// Waits for the collective that was just begun.
  void finish() {
    wait_until([this] { return is_finished(collective_); });
  }

  MPI_Comm comm_;
  MPI_Request collective_ = MPI_REQUEST_NULL;
  // The buffers live here so that an exception cannot free one that MPI is still using.
  std::list<Transfer> outgoing_;
  std::map<Tag, std::list<Transfer>> incoming_;
};

}  // namespace

std::unique_ptr<Group> join_ranks() {
  if (!has_peers()) return std::make_unique<Group>();
  skip_network_probing();
  // NCCL is called from a second thread, which never calls MPI.
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  return std::make_unique<MpiGroup>(MPI_COMM_WORLD, nullptr);
}

}  // namespace arcbatt::cluster
