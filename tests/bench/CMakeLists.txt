arcbatt_test(bench arcbatt_io arcbatt_cuda_emulated)
arcbatt_pytest(bench
  ARCBATT=$<TARGET_FILE:arcbatt>
  ARCBATT_EMULATED=$<TARGET_FILE:arcbatt-emulated>
  CARD_TEST_EMULATED=$<TARGET_FILE:kernels_test>
  FAKE_NCCL_LIBRARY=$<TARGET_FILE:fake_nccl>)
