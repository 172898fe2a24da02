arcbatt_library(dsl arcbatt_ops)
foreach(part constants arc_dsl extensions)
  arcbatt_embed(arcbatt_dsl ${CMAKE_CURRENT_SOURCE_DIR}/prelude/${part}.dsl)
endforeach()
