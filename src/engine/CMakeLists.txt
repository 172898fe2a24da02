arcbatt_library(engine arcbatt_lang arcbatt_kernels)
arcbatt_embed(arcbatt_engine ${CMAKE_CURRENT_SOURCE_DIR}/battery.dsl)
