arcbatt_test(bench arcbatt_bench simulation arcbatt_cuda_emulated)

arcbatt_pytest(bench
  ARCBATT=$<TARGET_FILE:arcbatt>
  ARCBATT_EMULATED=$<TARGET_FILE:arcbatt-emulated>
  ARCBATT_PEERS=$<TARGET_FILE:peers>
  CARD_TEST_EMULATED=$<TARGET_FILE:kernels_test>
  FAKE_NCCL_LIBRARY=$<TARGET_FILE:fake_nccl>)
