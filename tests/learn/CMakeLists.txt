arcbatt_test(learn arcbatt_learn)
