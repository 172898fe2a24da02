arcbatt_library(lang arcbatt_dsl)
