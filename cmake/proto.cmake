# The library `proto`: C generated from proto/*.proto.
find_program(PROTOC_C protoc-c REQUIRED)
set(generated ${PROJECT_BINARY_DIR}/proto)
file(MAKE_DIRECTORY ${generated})
file(GLOB schemas CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/proto/*.proto)

add_library(proto STATIC)
foreach(schema ${schemas})
  get_filename_component(name ${schema} NAME_WE)
  add_custom_command(
    OUTPUT ${generated}/${name}.pb-c.c ${generated}/${name}.pb-c.h
    COMMAND ${PROTOC_C} -I${PROJECT_SOURCE_DIR}/proto --c_out=${generated} ${schema}
    DEPENDS ${schema})
  target_sources(proto PRIVATE ${generated}/${name}.pb-c.c)
endforeach()
target_include_directories(proto SYSTEM PUBLIC ${generated})
target_link_libraries(proto PUBLIC PkgConfig::LIBS)
