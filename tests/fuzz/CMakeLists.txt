# Without TBSERVE_FUZZ these are only compiled, which keeps them from rotting and lets them be linted.
add_library(fuzz_harness STATIC harness.c)
target_link_libraries(fuzz_harness PUBLIC test_support server)

foreach(name records events profiles requests)
  if(TBSERVE_FUZZ)
    add_executable(${name} ${name}.c)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${name}.c)
  endif()
  target_link_libraries(${name} PRIVATE fuzz_harness)
endforeach()
