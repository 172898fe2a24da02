arcbatt_test(ops arcbatt_ops)
