#include "base/child_process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

namespace arcbatt {
namespace {

using Message = ChildProcess::Message;

/// `transfer` is `send` or `recv`.
template <class Transfer, class Byte>
bool transfer_all(Transfer transfer, int socket, Byte* bytes, std::size_t size) {
  while (size > 0) {
    const ssize_t done = transfer(socket, bytes, size, MSG_NOSIGNAL);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) return false;
    bytes += done;
    size -= done;
  }
  return true;
}

bool send_message(int socket, const Message& message) {
  std::vector<std::size_t> sizes{message.size()};
  std::string whole;
  for (const std::string& part : message) {
    sizes.push_back(part.size());
    whole += part;
  }
  return transfer_all(send, socket, reinterpret_cast<const char*>(sizes.data()),
                      sizes.size() * sizeof sizes[0]) &&
         transfer_all(send, socket, whole.data(), whole.size());
}

std::optional<Message> receive_message(int socket) {
  const auto receive = [&](void* bytes, std::size_t size) {
    return transfer_all(recv, socket, static_cast<char*>(bytes), size);
  };
  std::size_t count = 0;
  if (!receive(&count, sizeof count)) return std::nullopt;
  std::vector<std::size_t> sizes(count);
  if (!receive(sizes.data(), count * sizeof count)) return std::nullopt;
  Message message;
  for (const std::size_t size : sizes) {
    if (!receive(message.emplace_back(size, '\0').data(), size)) return std::nullopt;
  }
  return message;
}

[[noreturn]] void serve(int socket, const std::function<Message(const Message&)>& answer,
                        int cpu_seconds) noexcept {
  // The parent does the talking, so a crash leaves no message, stack trace or core file.
  dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
  prctl(PR_SET_DUMPABLE, 0);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGPROF}) {
    std::signal(fault, SIG_DFL);
  }
  const itimerval allowance{{}, {cpu_seconds, 0}};
  while (const std::optional<Message> request = receive_message(socket)) {
    setitimer(ITIMER_PROF, &allowance, nullptr);
    if (!send_message(socket, answer(*request))) break;
  }
  _exit(0);
}

}  // namespace

ChildProcess::ChildProcess(const std::function<Message(const Message&)>& answer, int cpu_seconds) {
  std::array<int, 2> ends{-1, -1};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0) child_ = fork();
  const int error = errno;
  close(ends[child_ == 0 ? 0 : 1]);
  if (child_ == 0) serve(ends[1], answer, cpu_seconds);
  socket_ = ends[0];
  if (child_ > 0) return;
  close(socket_);
  throw std::system_error(error, std::generic_category(), "cannot start a process");
}

ChildProcess::~ChildProcess() {
  // Closing would not do: a later child holds this end too.
  shutdown(socket_, SHUT_RDWR);
  close(socket_);
  waitpid(child_, nullptr, 0);
}

std::optional<Message> ChildProcess::ask(const Message& request) const {
  return send_message(socket_, request) ? receive_message(socket_) : std::nullopt;
}

}  // namespace arcbatt
