# Run by cpack on the staged files. Makes the changes that Debian's conventions ask for.

set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)

file(GLOB pages ${share}/man/man1/*.1)
execute_process(COMMAND gzip -9 --no-name ${pages} COMMAND_ERROR_IS_FATAL ANY)

# Debian's zsh reads site-functions only under /usr/local.
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)

# The system has the GPL's text.
file(CREATE_LINK ../../common-licenses/GPL-3 ${share}/doc/scoreline/LICENSE SYMBOLIC)

# CLI11 is compiled in, and its licence asks that its notice goes with the programs.
set(notice /usr/share/doc/libcli11-dev/copyright)
if(EXISTS ${notice})
    file(COPY_FILE ${notice} ${share}/doc/scoreline/copyright.CLI11)
endif()
