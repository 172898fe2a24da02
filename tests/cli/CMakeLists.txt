add_library(no_flock MODULE no_flock.cpp)
arcbatt_pytest(cli ARCBATT=$<TARGET_FILE:arcbatt> NO_FLOCK=$<TARGET_FILE:no_flock>)
