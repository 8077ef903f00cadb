# What `cpack` builds: a .deb for the release of Debian or Ubuntu that it is built on, or with -G TGZ an archive
# that runs from any folder.

set(SCORELINE_MAINTAINER "Scoreline maintainers <maintainers@scoreline.invalid>"
    CACHE STRING "The Maintainer field of the Debian package")

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_NAME scoreline)
set(CPACK_PACKAGE_CONTACT ${SCORELINE_MAINTAINER})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "makes time in Redis visible")
set(CPACK_PACKAGE_DESCRIPTION
"Scoreline is a desktop application that draws the sorted sets of a Redis or
Valkey server as timelines and rate windows, runs and explains job queues,
sweeps and reconciles indexes, and charts cardinality and memory.
scoreline-cli does the same from a terminal.

It brings a practice server and guided labs, and starts no service.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_FILE_NAME scoreline-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/PackageOptions.cmake)
cmake_path(APPEND QT6_INSTALL_PREFIX ${QT6_INSTALL_PLUGINS} OUTPUT_VARIABLE CPACK_SCORELINE_QT_PLUGINS)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnome-keyring | kwalletmanager | keepassxc, qt6-wayland")

include(CPack)
