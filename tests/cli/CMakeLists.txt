arcbatt_pytest(cli ARCBATT=$<TARGET_FILE:arcbatt>)
