#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace arcbatt {

/// A copy of this process that answers requests, for work that may crash or never end.
class ChildProcess {
 public:
  using Message = std::vector<std::string>;

  /// Each call of `answer` may take `cpu_seconds`. A busy machine or a slow disk uses up none.
  ChildProcess(const std::function<Message(const Message&)>& answer, int cpu_seconds);
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  /// Nothing if the child has crashed, thrown or run out of time.
  [[nodiscard]] std::optional<Message> ask(const Message& request) const;

 private:
  int socket_ = -1;
  pid_t child_ = -1;
};

}  // namespace arcbatt
