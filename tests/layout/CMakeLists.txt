arcbatt_pytest(layout)
