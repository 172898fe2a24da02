arcbatt_library(search arcbatt_engine arcbatt_learn)
foreach(file evolution/grammar.tsv guide/guide.txt guide/fragments.txt ranking/ranker.txt)
  arcbatt_embed(arcbatt_search ${CMAKE_CURRENT_SOURCE_DIR}/${file})
endforeach()
