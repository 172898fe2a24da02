arcbatt_library(arc)
