arcbatt_test(arc arcbatt_arc)
