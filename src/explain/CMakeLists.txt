arcbatt_library(explain arcbatt_lang)
arcbatt_embed(arcbatt_explain ${CMAKE_CURRENT_SOURCE_DIR}/sentences.tsv)
