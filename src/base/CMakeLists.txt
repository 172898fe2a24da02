arcbatt_library(base)
