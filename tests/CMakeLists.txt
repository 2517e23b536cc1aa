add_library(test_support STATIC support/event_writer.c)
target_link_libraries(test_support PUBLIC ingest)

add_executable(write_logs bench/write_logs.c)
target_link_libraries(write_logs PRIVATE test_support)

# Preloaded into the server, so it is never built with the sanitizers.
add_library(faults SHARED support/faults.c)
target_compile_options(faults PRIVATE -fno-sanitize=all)
target_link_options(faults PRIVATE -fno-sanitize=all)
target_link_libraries(faults PRIVATE ${CMAKE_DL_LIBS})

pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.c)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE test_support server PkgConfig::CRITERION)
