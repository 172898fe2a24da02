arcbatt_test(jobs arcbatt_jobs arcbatt_cuda)
