arcbatt_test(explain arcbatt_explain)
