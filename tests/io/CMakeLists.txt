arcbatt_test(io arcbatt_io)
