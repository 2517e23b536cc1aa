# Bundles and gzips the page, for `source` in `target` to include.
find_program(NPM npm REQUIRED)

function(embed_assets target source)
  set(root ${PROJECT_SOURCE_DIR})
  set(assets ${PROJECT_BINARY_DIR}/assets)
  set(installed ${root}/node_modules/.package-lock.json)
  set(bundle ${assets}/assets.inc)
  file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS ${root}/web/*)

  add_custom_target(npm_packages
    COMMAND test ${installed} -nt package-lock.json || ${NPM} ci --no-audit --no-fund --loglevel=error
    WORKING_DIRECTORY ${root})
  add_custom_command(
    OUTPUT ${bundle}
    COMMAND ${NPM} run --silent bundle -- ${assets}
    DEPENDS ${web_sources} ${root}/docs/openapi.yaml ${root}/package-lock.json
    WORKING_DIRECTORY ${root}
    COMMENT "Bundling the page")
  add_custom_target(page DEPENDS ${bundle})
  add_dependencies(page npm_packages)
  add_dependencies(${target} page)
  set_source_files_properties(${source} PROPERTIES
    INCLUDE_DIRECTORIES ${assets} OBJECT_DEPENDS "${bundle}")
endfunction()
