arcbatt_test(base arcbatt_base)
