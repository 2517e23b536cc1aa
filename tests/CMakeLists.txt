add_library(test_support STATIC support/event_writer.c)
target_link_libraries(test_support PUBLIC ingest)
add_subdirectory(fuzz)
if(TBSERVE_FUZZ)
  return()
endif()

add_executable(write_logs bench/write_logs.c)
target_link_libraries(write_logs PRIVATE test_support)

# Preloaded into the server, so it is never built with the sanitizers.
add_library(faults SHARED support/faults.c)
target_compile_options(faults PRIVATE -fno-sanitize=all)
target_link_options(faults PRIVATE -fno-sanitize=all)
target_link_libraries(faults PRIVATE ${CMAKE_DL_LIBS})

add_library(glib_races OBJECT support/glib_races.c)
target_link_libraries(glib_races PRIVATE PkgConfig::LIBS)
foreach(name mutex_lock mutex_unlock async_queue_push async_queue_try_pop thread_pool_new
    thread_pool_push thread_pool_free ref_string_release ptr_array_unref array_unref
    atomic_rc_box_release_full)
  target_link_options(glib_races INTERFACE LINKER:--wrap=g_${name})
endforeach()
if(TBSERVE_SANITIZE STREQUAL thread)
  target_link_libraries(tbserve PRIVATE glib_races)
endif()

pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.c)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE test_support server PkgConfig::CRITERION)
