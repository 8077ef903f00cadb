set(SCORELINE_TESTS AUTO CACHE STRING "Build the tests: ON, OFF, or AUTO for when RapidCheck is installed")
option(SCORELINE_WARNINGS_AS_ERRORS "Fail on a compiler warning in the source" OFF)
option(SCORELINE_SANITIZE "Build with ASan and UBSan" OFF)
option(SCORELINE_FUZZ "Build the fuzzer, which needs clang" OFF)
option(CMAKE_UNITY_BUILD "Compile the sources of a folder together" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_AUTOMOC ON)
# A library is compiled without waiting for those that it links.
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# hiredis asks for this, and a precompiled header is shared only between targets that agree on it.
add_compile_definitions(_FILE_OFFSET_BITS=64)

# GCC may use 512 MiB before it collects garbage, which shortens the build.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=524288>)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Without the sloppiness, ccache skips every file that uses a precompiled header. The base lets checkouts share.
    # The depend mode saves a run of the preprocessor for each file.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        env CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=1 CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

if(SCORELINE_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

if(SCORELINE_FUZZ)
    # Clang 14 cannot check function types in coroutines.
    add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize=function)
    # RapidJSON 1.1.0 adds to a null pointer to find out that its stack is full.
    file(CONFIGURE OUTPUT ubsan_ignorelist.txt CONTENT "[pointer-overflow]\nsrc:*/rapidjson/*\n")
    add_compile_options(-fsanitize-ignorelist=${PROJECT_BINARY_DIR}/ubsan_ignorelist.txt)
endif()

# Makes a target that holds only a precompiled header, for others to share.
function(scoreline_precompile target)
    cmake_parse_arguments(PARSE_ARGV 1 precompiled "" "" "LIBRARIES;HEADERS")
    file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
    add_library(${target} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
    set_target_properties(${target} PROPERTIES AUTOMOC OFF UNITY_BUILD OFF)
    target_link_libraries(${target} PRIVATE ${precompiled_LIBRARIES})
    # It changes the predefined macros, on which a header and its users must agree.
    target_compile_options(${target} PRIVATE -Wpedantic)
    target_precompile_headers(${target} PRIVATE ${precompiled_HEADERS})
endfunction()

# Gives a target of the product its warnings and a precompiled header.
function(scoreline_source_target target precompiled)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wold-style-cast
        -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough -Wformat=2
        # Designated initializers leave the other members at their defaults on purpose.
        -Wno-missing-field-initializers
        # GCC takes the sources of a unity build for headers.
        $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
        $<$<BOOL:${SCORELINE_WARNINGS_AS_ERRORS}>:-Werror>)
    target_precompile_headers(${target} REUSE_FROM ${precompiled})
endfunction()

# For targets that mostly call others, where -O2 costs build time and gains little.
function(scoreline_optimise_lightly)
    foreach(target IN LISTS ARGN)
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
    endforeach()
endfunction()

# Lists the sources in the given folders, so that a new file needs no line in a CMakeLists.txt. Those of one folder
# are compiled together, which parses their headers and instantiates their templates once.
function(scoreline_sources result)
    set(patterns)
    foreach(folder IN LISTS ARGN)
        list(APPEND patterns ${folder}/*.cpp ${folder}/*.h)
    endforeach()
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
    foreach(file IN LISTS files)
        cmake_path(GET file PARENT_PATH folder)
        cmake_path(GET folder FILENAME name)
        set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${name})
    endforeach()
    # AUTOMOC looks for new files only when a CMake file has changed, so the list is made one.
    string(MAKE_C_IDENTIFIER "${ARGN}" name)
    file(CONFIGURE OUTPUT sources_${name}.cmake CONTENT "# ${files}\n" @ONLY)
    include(${CMAKE_CURRENT_BINARY_DIR}/sources_${name}.cmake)
    set(${result} ${files} PARENT_SCOPE)
endfunction()

# Makes the library scoreline_NAME from the folder NAME. Its files may include only its own headers and those of the
# groups that it USES, directly or through them. LIBRARIES are the outside ones, which stay private.
# SCORELINE_PRECOMPILED names the precompiled header.
function(scoreline_group name)
    cmake_parse_arguments(PARSE_ARGV 1 group "" "" "USES;LIBRARIES")
    set(target scoreline_${name})
    scoreline_sources(sources ${name})
    add_library(${target} STATIC ${sources})
    scoreline_source_target(${target} ${SCORELINE_PRECOMPILED})
    target_link_libraries(${target} PRIVATE ${group_LIBRARIES})

    set(visible ${name})
    foreach(used IN LISTS group_USES)
        target_link_libraries(${target} PUBLIC scoreline_${used})
        get_target_property(inherited scoreline_${used} SCORELINE_VISIBLE_GROUPS)
        list(APPEND visible ${inherited})
    endforeach()
    list(REMOVE_DUPLICATES visible)
    set_target_properties(${target} PROPERTIES SCORELINE_VISIBLE_GROUPS "${visible}")

    set(check ${PROJECT_SOURCE_DIR}/scripts/check-includes)
    add_custom_command(OUTPUT ${name}.checked DEPENDS ${check} ${sources} VERBATIM
        COMMAND ${check} ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${visible}
        COMMAND ${CMAKE_COMMAND} -E touch ${name}.checked)
    add_custom_target(${target}_includes DEPENDS ${name}.checked)
    add_dependencies(${target} ${target}_includes)
endfunction()

# Embeds the files that match the patterns, under their path in the repository: `:/lua/window/admit.lua`.
function(scoreline_embed target name)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
    qt_add_resources(${target} ${name} PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${files})
endfunction()
