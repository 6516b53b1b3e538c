# What `cmake --install` puts where, and the Debian package of the same.

add_executable(write_manual manual/main.cpp manual/manual_page.cpp manual/completion.cpp)
target_link_libraries(write_manual PRIVATE qs_cli)
use_header_set(write_manual core_headers)
target_compile_definitions(write_manual PRIVATE QUEUESCOPE_VERSION="${PROJECT_VERSION}")
set(manual_files queuescope.1 queuescope.bash _queuescope queuescope.fish)
add_custom_command(OUTPUT ${manual_files} queuescope.1.gz
                   COMMAND write_manual COMMAND gzip -9nkf queuescope.1 DEPENDS write_manual)

# All that is installed.
add_custom_target(program ALL DEPENDS queuescope ${manual_files})

include(GNUInstallDirs)
set(built ${CMAKE_CURRENT_BINARY_DIR})
set(desktop ${PROJECT_SOURCE_DIR}/resources/desktop)
set(share ${CMAKE_INSTALL_DATADIR})

# Libraries from outside the system's folders, such as conda's, are still found once installed.
set_target_properties(queuescope PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS queuescope)

install(FILES ${desktop}/icon.svg DESTINATION ${share}/icons/hicolor/scalable/apps
        RENAME ${QUEUESCOPE_ID}.svg)
install(FILES ${desktop}/${QUEUESCOPE_ID}.desktop DESTINATION ${share}/applications)
install(FILES ${desktop}/${QUEUESCOPE_ID}.metainfo.xml DESTINATION ${share}/metainfo)
install(FILES ${desktop}/mime.xml DESTINATION ${share}/mime/packages RENAME ${QUEUESCOPE_ID}.xml)
install(FILES ${built}/queuescope.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${built}/queuescope.bash DESTINATION ${share}/bash-completion/completions
        RENAME queuescope)
install(FILES ${built}/queuescope.fish DESTINATION ${share}/fish/vendor_completions.d)
install(FILES ${built}/_queuescope DESTINATION ${share}/zsh/vendor-completions)
install_manual(${share}/doc/queuescope)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME queuescope)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "see, simulate and test concurrent request queues")
set(CPACK_PACKAGE_DESCRIPTION
    "Queuescope caps requests at a limit and shows each one wait, fly and end, in
an exact simulation or over real sockets. It has lessons, grades limiters
written in any language, uploads files, and finds the best limit for a
workload.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The Queuescope project")
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, which the linker cannot tell of.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-inter")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS 
    "ca-certificates, qt6-wayland, nodejs (>= 18.19), python3 (>= 3.11), python3-pygments, esbuild, fonts-dejavu-core")
include(CPack)
