arcbatt_library(search arcbatt_engine arcbatt_lang arcbatt_learn)
arcbatt_embed(arcbatt_search ${CMAKE_CURRENT_SOURCE_DIR}/evolution/phrases.tsv)
