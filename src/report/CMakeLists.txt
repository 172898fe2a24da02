arcbatt_library(report arcbatt_jobs)
foreach(part report.html report.css basics.js charts.js tasks.js sections.js)
  arcbatt_embed(arcbatt_report ${CMAKE_CURRENT_SOURCE_DIR}/page/${part})
endforeach()
