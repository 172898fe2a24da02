arcbatt_library(search arcbatt_engine arcbatt_learn)
foreach(file evolution/grammar.tsv guide/guide.txt guide/fragments.txt ranking/ranker.txt)
  arcbatt_embed(arcbatt_search ${CMAKE_CURRENT_SOURCE_DIR}/${file})
endforeach()
# Fused arithmetic rounds differently, and near ties would then rank by the machine.
target_compile_options(arcbatt_search PRIVATE -ffp-contract=off)
target_compile_options(arcbatt_learn PRIVATE -ffp-contract=off)
