// Runs the fuzzers' targets on their stored seeds, and on each input that once broke one. Most of
// those showed only under the sanitizers.

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "tests/fuzz/targets/targets.hpp"

namespace arcbatt::fuzz {
namespace {

void replay(const std::string& name, void (*target)(std::string_view)) {
  int inputs = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(ARCBATT_SOURCE_DIR "/tests/fuzz")) {
    if (entry.path().parent_path().filename() != name) continue;
    std::ostringstream bytes;
    bytes << std::ifstream(entry.path(), std::ios::binary).rdbuf();
    EXPECT_NO_THROW(target(bytes.str())) << entry.path();
    ++inputs;
  }
  EXPECT_GT(inputs, 0);
}

TEST(Replay, Parser) { replay("parser", parser); }
TEST(Replay, Interpreter) { replay("interpreter", interpreter); }
TEST(Replay, Python) { replay("python", python); }
TEST(Replay, Journal) { replay("journal", journal); }
TEST(Replay, Files) { replay("files", files); }

}  // namespace
}  // namespace arcbatt::fuzz
