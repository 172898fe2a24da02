arcbatt_library(arc arcbatt_base)
