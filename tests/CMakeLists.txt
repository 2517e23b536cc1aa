add_library(test_support STATIC support/event_writer.c)
target_link_libraries(test_support PUBLIC ingest)

add_executable(write_logs bench/write_logs.c)
target_link_libraries(write_logs PRIVATE test_support)
