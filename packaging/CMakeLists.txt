# What `cmake --install` and `cpack` ship. Generated files wait in the build's share/ folder.

include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR})
set(doc ${data}/doc/scoreline)
set(generated ${PROJECT_BINARY_DIR}/share)

foreach(program IN ITEMS scoreline scoreline-cli)
    install(TARGETS ${program})
    install(FILES ${generated}/${program}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES completion/scoreline.bash DESTINATION ${data}/bash-completion/completions RENAME ${program})
    install(FILES completion/scoreline.fish DESTINATION ${data}/fish/vendor_completions.d RENAME ${program}.fish)
endforeach()
install(FILES completion/scoreline.zsh DESTINATION ${data}/zsh/site-functions RENAME _scoreline)

if(NOT APPLE)
    install(FILES scoreline.desktop DESTINATION ${data}/applications)
    install(FILES invalid.scoreline.Scoreline.metainfo.xml DESTINATION ${data}/metainfo)
    install(FILES ../resources/icons/scoreline.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
endif()

include(CompleteScripts.cmake)
scoreline_complete_scripts(${generated}/lua)
install(DIRECTORY ${generated}/lua DESTINATION ${data}/scoreline)
install(FILES ../lua/LICENSE DESTINATION ${data}/scoreline/lua)

# Laid out as in the repository, so that the manual's links hold and the example finds its scripts.
install(FILES ../README.md ../CHANGELOG.md ../LICENSE copyright DESTINATION ${doc})
install(DIRECTORY ../docs DESTINATION ${doc})
install(DIRECTORY ../resources/labs DESTINATION ${doc}/resources)
install(PROGRAMS ../examples/worker.py DESTINATION ${doc}/examples)
file(CREATE_LINK ../../scoreline/lua ${CMAKE_CURRENT_BINARY_DIR}/lua SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lua DESTINATION ${doc})

if(NOT APPLE)
    include(Packages.cmake)
endif()
