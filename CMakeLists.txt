cmake_minimum_required(VERSION 3.25)
project(Scoreline VERSION 0.1.0 DESCRIPTION "Makes time in Redis visible" LANGUAGES CXX)

include(cmake/BuildSettings.cmake)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core DBus Network Sql Widgets Charts Svg)
find_package(Qt6Keychain REQUIRED)
find_package(CLI11 REQUIRED)
find_package(tl-expected REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)

add_subdirectory(models)
add_subdirectory(ui)
add_subdirectory(app)

if(SCORELINE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
