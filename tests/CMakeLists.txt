# Someone who only wants the programs should not need the tests' packages.
if(SCORELINE_TESTS STREQUAL "AUTO")
    find_package(rapidcheck QUIET)
    if(NOT rapidcheck_FOUND)
        message(STATUS "RapidCheck is missing, so the tests are left out. scripts/test installs it.")
        return()
    endif()
endif()
find_package(rapidcheck REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS DBus Test)
# Qt would define each target's folders for QFINDTESTDATA, which keeps targets from sharing a precompiled header.
set_target_properties(Qt6::Test PROPERTIES INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)

# One executable holds many test classes, because linking and parsing Qt is slow. CTest runs each class alone.
function(scoreline_test_program target)
    scoreline_sources(sources ${ARGN})
    add_executable(${target} ${sources})
    target_link_libraries(${target} PRIVATE scoreline_test_support)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    # Optimising a test takes longer than running it.
    target_compile_options(${target} PRIVATE -O0)
    foreach(source IN LISTS sources)
        file(STRINGS ${source} registrations REGEX "^SCORELINE_TEST\\(")
        foreach(registration IN LISTS registrations)
            string(REGEX REPLACE "^SCORELINE_TEST\\((.*)\\).*" "\\1" class "${registration}")
            add_test(NAME ${class} COMMAND ${target} ${class})
            set_tests_properties(${class} PROPERTIES LABELS ${target})
        endforeach()
    endforeach()
endfunction()

scoreline_sources(support_sources support)
add_library(scoreline_test_support STATIC ${support_sources})
set_target_properties(scoreline_test_support PROPERTIES UNITY_BUILD_MODE GROUP)
target_compile_options(scoreline_test_support PRIVATE -O0)
target_link_libraries(scoreline_test_support PUBLIC scoreline_app Qt6::Network Qt6::Test)
# Relative, so that two checkouts share their compiler cache.
file(RELATIVE_PATH source_from_programs ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${PROJECT_SOURCE_DIR})
target_compile_definitions(scoreline_test_support PUBLIC SCORELINE_SOURCE_FROM_PROGRAMS="${source_from_programs}")
target_precompile_headers(scoreline_test_support PRIVATE
    <QJsonObject> <QProcess> <QSignalSpy> <QTest> <coroutine> <tl/expected.hpp>)

scoreline_test_program(model-tests models app fuzz)
target_link_libraries(model-tests PRIVATE rapidcheck Qt6::DBus Qt6::Sql)
target_precompile_headers(model-tests REUSE_FROM scoreline_test_support)
add_dependencies(model-tests scoreline-cli)

scoreline_test_program(shipping-tests shipping)
target_sources(shipping-tests PRIVATE models/main.cpp)
target_precompile_headers(shipping-tests REUSE_FROM scoreline_test_support)
add_dependencies(shipping-tests scoreline scoreline-cli)

if(SCORELINE_FUZZ)
    add_executable(fuzzer fuzz/fuzzer.cpp fuzz/parser_targets.cpp fuzz/recording_target.cpp support/test_paths.cpp)
    target_compile_definitions(fuzzer PRIVATE SCORELINE_SOURCE_FROM_PROGRAMS="${source_from_programs}")
    target_link_libraries(fuzzer PRIVATE scoreline_workspace)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()

add_subdirectory(ui)

add_executable(bench-bare-window bench/programs/bare_window.cpp)
target_link_libraries(bench-bare-window PRIVATE Qt6::Charts)

add_library(bench-probe MODULE bench/programs/probe.cpp bench/programs/frame_meter.cpp)
target_include_directories(bench-probe PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(bench-probe PRIVATE Qt6::Widgets)
set_target_properties(bench-probe PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/bench-plugins/generic)

scoreline_sources(bench_sources bench)
list(FILTER bench_sources EXCLUDE REGEX "/bench/programs/[^/]*$")
add_executable(bench ${bench_sources})
set_target_properties(bench PROPERTIES UNITY_BUILD_MODE GROUP)
target_link_libraries(bench PRIVATE scoreline_test_support scoreline_shell Qt6::Charts PkgConfig::hiredis)
add_dependencies(bench scoreline scoreline-cli bench-bare-window bench-probe)
