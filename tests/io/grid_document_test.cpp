#include "io/json/grid_document.hpp"

#include <gtest/gtest.h>

#include <random>

namespace arcbatt::io {
namespace {

TEST(GridDocument, AgreesWithThePlainParserOnValuesAndErrors) {
  const std::vector<std::string> pieces{"0",  "12", "1.0", "-", "e1", " ",
                                        "\n", ",",  "[",   "]", "[]", ""};
  std::mt19937 random(1);
  int valid = 0;
  for (int i = 0; i < 5000; ++i) {
    std::string text = "[[1, 2,3 ],[9], [7";
    for (int cells = i % 70; cells > 0; --cells) text += ",4";
    text += "]]";
    const std::size_t start = random() % text.size();
    const std::size_t length = random() % 3;
    text.replace(start, length, pieces[random() % pieces.size()]);

    rapidjson::Document plain;
    plain.Parse<rapidjson::kParseStopWhenDoneFlag>(text.c_str());
    rapidjson::StringStream stream(text.c_str());
    GridDocument quick(stream);
    const rapidjson::ParseResult result = quick.read();
    ASSERT_EQ(result.Code(), plain.GetParseError()) << text;
    ASSERT_EQ(result.Offset(), plain.GetErrorOffset()) << text;
    if (result.IsError()) continue;
    ASSERT_TRUE(plain.operator==(static_cast<const rapidjson::Value&>(quick))) << text;
    ++valid;
  }
  EXPECT_GT(valid, 500);
}

}  // namespace
}  // namespace arcbatt::io
