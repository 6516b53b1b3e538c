# The two programs for Windows, and what `cmake --install` puts beside them.

configure_file(windows/queuescope.rc.in queuescope.rc @ONLY)
configure_file(windows/qt.conf ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/qt.conf COPYONLY)

# A program either opens a console when it is clicked, or is not waited for by a shell. So there is
# one of each: a shell takes the .com before the .exe.
add_program(queuescope_window)
set_target_properties(queuescope PROPERTIES SUFFIX .com)
set_target_properties(queuescope_window PROPERTIES OUTPUT_NAME queuescope WIN32_EXECUTABLE ON
                      ARCHIVE_OUTPUT_NAME queuescope_window PDB_NAME queuescope_window)
foreach(target queuescope queuescope_window)
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/queuescope.rc)
endforeach()
add_custom_target(program ALL DEPENDS queuescope queuescope_window)

install(TARGETS queuescope queuescope_window DESTINATION .)
install(FILES windows/qt.conf DESTINATION .)
install_manual(manual)
