add_layer(qs_cli cli USES qs_workbench qs_export
          HEADERS core_headers)
add_layer(qs_window window MOC USES qs_widgets HEADERS widget_headers)

add_library(qs_main OBJECT main.cpp)
target_link_libraries(qs_main PUBLIC qs_cli qs_window)
target_compile_definitions(qs_main PRIVATE QUEUESCOPE_VERSION="${PROJECT_VERSION}"
                           QUEUESCOPE_ID="${QUEUESCOPE_ID}")
use_header_set(qs_main widget_headers)

function(add_program target)
    add_executable(${target})
    target_link_libraries(${target} PRIVATE qs_main)
    use_manifest(${target})
endfunction()

function(install_manual folder)
    install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
            DESTINATION ${folder})
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${folder})
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/resources/limiters
                      ${PROJECT_SOURCE_DIR}/resources/examples
            DESTINATION ${folder}/resources PATTERN __pycache__ EXCLUDE)
endfunction()

add_program(queuescope)
if(WIN32)
    include(install_windows.cmake)
else()
    include(install_posix.cmake)
endif()
