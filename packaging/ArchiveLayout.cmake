# Run by cpack on the staged files of the archive.

execute_process(
    COMMAND ${CMAKE_CURRENT_LIST_DIR}/add-runtime ${CPACK_TEMPORARY_DIRECTORY} ${CPACK_SCORELINE_QT_PLUGINS}
    COMMAND_ERROR_IS_FATAL ANY)
