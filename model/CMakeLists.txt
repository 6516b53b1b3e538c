find_package(ZLIB REQUIRED)

add_layer(qs_core core)
add_layer(qs_engine engine USES qs_core)
add_layer(qs_trace trace USES qs_core)
add_layer(qs_text text USES qs_trace Qt6::Core HEADERS <QCoreApplication>)
add_layer(qs_io io USES qs_text qs_resources nlohmann_json::nlohmann_json ${CSV_LIBRARY} ZLIB::ZLIB
          HEADERS <QCoreApplication> <QFile> <nlohmann/json.hpp>)
add_layer(qs_live live USES qs_engine qs_io Qt6::Network Threads::Threads HEADERS <QCoreApplication> <QNetworkReply> <QTcpServer>)
target_include_directories(qs_live SYSTEM PRIVATE ${BEAST_INCLUDE_DIR})
add_layer(qs_grading grading USES qs_live)
add_layer(qs_lessons lessons USES qs_engine qs_io HEADERS <QCoreApplication> <nlohmann/json.hpp>)
add_layer(qs_workbench workbench USES qs_lessons qs_live HEADERS <QCoreApplication> <QThread> <QTimer>)
