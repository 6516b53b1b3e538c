add_layer(qs_cli cli USES qs_workload qs_sweep qs_lessons qs_live qs_grading qs_export HEADERS <QCoreApplication> <QFile> <nlohmann/json.hpp>)

add_layer(qs_window window USES qs_widgets HEADERS <QApplication> <QMainWindow> <QMenu> <QThread>)

add_executable(queuescope main.cpp)
target_link_libraries(queuescope PRIVATE qs_cli qs_window)
target_compile_definitions(queuescope PRIVATE QUEUESCOPE_VERSION="${PROJECT_VERSION}")
