#include "base/child_process.hpp"

#include <gtest/gtest.h>

#include <csignal>
#include <stdexcept>

namespace arcbatt {
namespace {

using Request = ChildProcess::Message;

Request obey(const Request& request) {
  if (request[0] == "crash") std::raise(SIGSEGV);
  if (request[0] == "throw") throw std::runtime_error("thrown");
  for (const volatile bool spins = request[0] == "spin"; spins;) {
  }
  return request;
}

TEST(ChildProcess, AnswersInTurnBesideAnother) {
  auto first = std::make_unique<ChildProcess>(obey, 60);
  const ChildProcess second(obey, 60);
  const Request request{std::string(1 << 22, 'x'), "", {"a\0b", 3}};
  EXPECT_TRUE(first->ask(request) == request);
  first.reset();
  EXPECT_TRUE(second.ask(request) == request);
  EXPECT_EQ(second.ask({"more"}), Request{"more"});
}

TEST(ChildProcess, GivesNothingOnceItHasCrashedThrownOrSpun) {
  for (const char* const fault : {"crash", "throw", "spin"}) {
    const ChildProcess child(obey, 1);
    EXPECT_EQ(child.ask({fault}), std::nullopt) << fault;
    EXPECT_EQ(child.ask({"more"}), std::nullopt) << fault;
  }
}

}  // namespace
}  // namespace arcbatt
