set(SCORELINE_TESTS AUTO CACHE STRING "Build the tests: ON, OFF, or AUTO for when RapidCheck is installed")
option(SCORELINE_WARNINGS_AS_ERRORS "Fail on a compiler warning in the source" OFF)
option(SCORELINE_SANITIZE "Build with ASan and UBSan" OFF)
option(SCORELINE_FUZZ "Build the fuzzer, which needs clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_AUTOMOC ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# hiredis asks for this, and a precompiled header is shared only between targets that agree on it.
add_compile_definitions(_FILE_OFFSET_BITS=64)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Without the sloppiness, ccache skips every file that uses a precompiled header. The base lets checkouts share.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        env CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

if(SCORELINE_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

if(SCORELINE_FUZZ)
    # Clang 14 cannot check function types in coroutines.
    add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize=function)
endif()

# Gives a target of the product its warnings and the precompiled header of `header_owner`.
function(scoreline_source_target target header_owner)
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wold-style-cast
        -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough -Wformat=2
        # Designated initializers leave the other members at their defaults on purpose.
        -Wno-missing-field-initializers
        $<$<BOOL:${SCORELINE_WARNINGS_AS_ERRORS}>:-Werror>)
    if(NOT target STREQUAL header_owner)
        target_precompile_headers(${target} REUSE_FROM ${header_owner})
    endif()
endfunction()

# Lists the sources in the given folders, so that a new file needs no line in a CMakeLists.txt.
function(scoreline_sources result)
    set(patterns)
    foreach(folder IN LISTS ARGN)
        list(APPEND patterns ${folder}/*.cpp ${folder}/*.h)
    endforeach()
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
    # AUTOMOC looks for new files only when a CMake file has changed, so the list is made one.
    string(MAKE_C_IDENTIFIER "${ARGN}" name)
    file(CONFIGURE OUTPUT sources_${name}.cmake CONTENT "# ${files}\n" @ONLY)
    include(${CMAKE_CURRENT_BINARY_DIR}/sources_${name}.cmake)
    set(${result} ${files} PARENT_SCOPE)
endfunction()

# Embeds the files that match the patterns, under their path in the repository: `:/lua/window/admit.lua`.
function(scoreline_embed target name)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
    qt_add_resources(${target} ${name} PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${files})
endfunction()
