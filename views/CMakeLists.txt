find_package(GIF 5.1 REQUIRED)

add_layer(qs_paint paint USES qs_schema Qt6::Gui HEADERS core_headers)
add_layer(qs_export export USES qs_paint GIF::GIF HEADERS core_headers)
add_layer(qs_widgets widgets MOC USES qs_export qs_workbench Qt6::Widgets
          HEADERS widget_headers)
