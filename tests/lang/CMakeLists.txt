arcbatt_test(lang arcbatt_lang)
