arcbatt_library(ops arcbatt_arc)
