arcbatt_library(search arcbatt_engine arcbatt_learn)
arcbatt_embed(arcbatt_search ${CMAKE_CURRENT_SOURCE_DIR}/evolution/grammar.tsv)
