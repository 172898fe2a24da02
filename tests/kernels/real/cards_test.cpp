#include "kernels/cards.hpp"

#include <gtest/gtest.h>

namespace arcbatt::kernels {
namespace {

TEST(Build, ListsCardsOrSaysWhyNot) {
  const CardList list = list_cards();
  EXPECT_NE(list.cards.empty(), list.why_none.empty());
  EXPECT_THROW(open_card(static_cast<int>(list.cards.size())), DeviceError);
}

}  // namespace
}  // namespace arcbatt::kernels
