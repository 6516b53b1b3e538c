add_layer(qs_cli cli USES qs_live Qt6::Gui HEADERS <QCoreApplication> <QFile> <nlohmann/json.hpp>)

add_executable(queuescope main.cpp)
target_link_libraries(queuescope PRIVATE qs_cli)
target_compile_definitions(queuescope PRIVATE QUEUESCOPE_VERSION="${PROJECT_VERSION}")
