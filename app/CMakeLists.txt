add_layer(qs_cli cli USES qs_workbench qs_export
          HEADERS core_headers)
add_layer(qs_window window MOC USES qs_widgets HEADERS widget_headers)

add_executable(queuescope main.cpp)
target_link_libraries(queuescope PRIVATE qs_cli qs_window)
target_compile_definitions(queuescope PRIVATE QUEUESCOPE_VERSION="${PROJECT_VERSION}"
                           QUEUESCOPE_ID="${QUEUESCOPE_ID}")

use_header_set(queuescope widget_headers)

add_executable(write_manual manual/main.cpp manual/manual_page.cpp manual/completion.cpp)
target_link_libraries(write_manual PRIVATE qs_cli)
use_header_set(write_manual core_headers)
target_compile_definitions(write_manual PRIVATE QUEUESCOPE_VERSION="${PROJECT_VERSION}")
set(manual_files queuescope.1 queuescope.bash _queuescope queuescope.fish)
add_custom_command(OUTPUT ${manual_files} queuescope.1.gz
                   COMMAND write_manual COMMAND gzip -9nkf queuescope.1 DEPENDS write_manual)

# All that is installed.
add_custom_target(program ALL DEPENDS queuescope ${manual_files})

include(install.cmake)
