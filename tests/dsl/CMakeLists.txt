arcbatt_test(dsl arcbatt_dsl)
