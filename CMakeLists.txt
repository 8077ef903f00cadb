cmake_minimum_required(VERSION 3.25)
project(Scoreline VERSION 1.0.0 DESCRIPTION "Makes time in Redis visible" LANGUAGES CXX)

include(cmake/BuildSettings.cmake)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Network Sql Widgets Charts Svg)
find_package(Qt6Keychain REQUIRED)
find_package(CLI11 REQUIRED)
find_package(tl-expected REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)
pkg_check_modules(rapidjson REQUIRED IMPORTED_TARGET RapidJSON)
pkg_check_modules(packed_formats REQUIRED IMPORTED_TARGET libzip yaml-cpp)

add_subdirectory(models)
add_subdirectory(ui)
add_subdirectory(app)
add_subdirectory(packaging)

if(SCORELINE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
