cmake_minimum_required(VERSION 3.20)
project(tbserve VERSION 0.1.0 LANGUAGES C CXX)

option(TBSERVE_TESTS "Build the tests and the benchmark's tools" OFF)
option(TBSERVE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBS REQUIRED IMPORTED_TARGET
  glib-2.0>=2.68 libmicrohttpd jansson libprotobuf-c zlib libpcre2-8 libcmark-gfm)
find_library(CSV_LIBRARY csv REQUIRED)

add_compile_definitions(_GNU_SOURCE TBSERVE_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wno-missing-field-initializers)
add_link_options(-Wl,--as-needed)
if(TBSERVE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g -O1)
  add_link_options(-fsanitize=address,undefined)
endif()
if(TBSERVE_TESTS)
  add_compile_options(-Werror)
endif()

include(cmake/proto.cmake)
include(cmake/assets.cmake)

# One library for each layer, so that the linker enforces which way they depend.
function(add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.c ${name}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_layer(store PkgConfig::LIBS Threads::Threads m)
add_layer(ingest store proto)
add_layer(server ingest ${CSV_LIBRARY})
embed_assets(server server/http/assets.c)

add_executable(tbserve server/cli/main.c)
target_link_libraries(tbserve PRIVATE server)
install(TARGETS tbserve)

if(TBSERVE_TESTS)
  add_subdirectory(tests)
endif()
