// For launch/bench scale. It reads "RANKS LATENCY CHUNK BYTE", and then for each round "UNITS
// RESERVE" and a line "COST EVALUATIONS SECONDS ORDER_BYTES RESULT_BYTES" for each unit. It prints
// JSON.
#include <iostream>

#include "bench/programs/simulation.hpp"

int main() {
  using namespace arcbatt::scale;
  int ranks = 0;
  Costs costs;
  std::cin >> ranks >> costs.latency >> costs.chunk >> costs.byte;
  std::vector<RecordedRound> rounds;
  for (std::size_t units = 0; std::cin >> units;) {
    RecordedRound& round = rounds.emplace_back();
    std::cin >> round.dealing.reserve;
    round.units.resize(units);
    for (RecordedUnit& unit : round.units) {
      std::cin >> unit.estimate.cost >> unit.estimate.evaluations >> unit.seconds >>
          unit.order_bytes >> unit.result_bytes;
    }
  }
  if (ranks < 1 || !std::cin.eof()) {
    std::cerr << "replay: the input is malformed\n";
    return 2;
  }
  const Outcome outcome = simulate(rounds, ranks, costs);
  std::cout << R"({"seconds": )" << outcome.seconds << R"(, "work": )" << outcome.work
            << R"(, "longest_units": )" << outcome.longest_units << R"(, "serving": )"
            << outcome.serving << R"(, "messages": )" << outcome.messages << R"(, "result_bytes": )"
            << outcome.result_bytes << R"(, "backlog_bytes": )" << outcome.backlog_bytes << "}\n";
}
