arcbatt_library(learn)
