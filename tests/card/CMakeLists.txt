# The engine on whichever card the program is linked with. real_card_test has these too.
add_library(any_card_tests OBJECT
  any_card/agreement_test.cpp any_card/evolution_test.cpp any_card/grading_test.cpp
  any_card/learner_test.cpp any_card/operations_test.cpp any_card/search_test.cpp)
target_link_libraries(any_card_tests PUBLIC arcbatt_engine arcbatt_io random_programs PRIVATE GTest::gtest)
arcbatt_test_bodies(any_card_tests)

arcbatt_test(card any_card_tests arcbatt_cuda_emulated arcbatt_emulator)
