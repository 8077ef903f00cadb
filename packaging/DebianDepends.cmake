# Run by cpack. Names what the programs load or start while they run, which dpkg-shlibdeps cannot see.

set(depends
    # The practice server. The tools packages hold the program; the server packages would start a service.
    "redis-tools (>= 5:6.2) | valkey-tools"
    # QtKeychain opens it by name.
    libsecret-1-0
    openssh-client ca-certificates tzdata
    "fonts-roboto-unhinted | fonts-roboto" fonts-dejavu-core)

# The package that holds a Qt plugin differs by release, so dpkg is asked.
foreach(plugin IN ITEMS
        platforms/libqxcb platforms/libqoffscreen imageformats/libqsvg iconengines/libqsvgicon
        sqldrivers/libqsqlite tls/libqopensslbackend)
    file(REAL_PATH ${CPACK_SCORELINE_QT_PLUGINS}/${plugin}.so path)
    execute_process(COMMAND dpkg-query --search ${path} OUTPUT_VARIABLE found)
    if(NOT found MATCHES "^([^: ]+):")
        message(FATAL_ERROR "No installed package holds ${path}. Build with the system's Qt, after scripts/setup.")
    endif()
    list(APPEND depends ${CMAKE_MATCH_1})
endforeach()

list(REMOVE_DUPLICATES depends)
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
