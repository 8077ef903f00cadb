scoreline_sources(shared_sources options secrets)
add_library(scoreline_app STATIC ${shared_sources})
target_link_libraries(scoreline_app PUBLIC scoreline_workspace PRIVATE CLI11::CLI11 qt6keychain)
scoreline_source_target(scoreline_app core_headers)

scoreline_sources(cli_sources cli)
add_executable(scoreline-cli ${cli_sources})
target_link_libraries(scoreline-cli PRIVATE scoreline_app)
scoreline_source_target(scoreline-cli core_headers)

scoreline_sources(gui_sources gui)
add_executable(scoreline ${gui_sources})
target_link_libraries(scoreline PRIVATE scoreline_app scoreline_shell)
scoreline_source_target(scoreline core_headers)

scoreline_optimise_lightly(scoreline_app scoreline-cli scoreline)

# Each program writes its own manual page, so that the page cannot fall behind the options.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
foreach(program IN ITEMS scoreline scoreline-cli)
    set(page ${PROJECT_BINARY_DIR}/share/${program}.1)
    add_custom_command(TARGET ${program} POST_BUILD COMMAND ${program} --man > ${page} BYPRODUCTS ${page} VERBATIM)
endforeach()
