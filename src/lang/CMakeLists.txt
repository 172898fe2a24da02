arcbatt_library(lang arcbatt_ops)
foreach(part constants arc_dsl extensions)
  arcbatt_embed(arcbatt_lang ${CMAKE_CURRENT_SOURCE_DIR}/prelude/${part}.dsl)
endforeach()
