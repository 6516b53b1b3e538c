cmake_minimum_required(VERSION 3.25)
project(Queuescope VERSION 0.1.0 LANGUAGES CXX)

set(QUEUESCOPE_ID org.queuescope.Queuescope) # By which desktops know it.

option(QUEUESCOPE_TESTS "Build the tests and the benchmarks" ON)
option(QUEUESCOPE_WERROR "Treat warnings as errors" OFF)
set(QUEUESCOPE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${QUEUESCOPE_WERROR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Network Concurrent)
find_package(nlohmann_json 3.11 REQUIRED)

if(MSVC)
    add_compile_options(/bigobj)
else()
    # Fused multiply-add would make a simulation's values depend on the processor.
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                        -ffp-contract=off -fno-math-errno
                        $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)
endif()
if(WIN32)
    enable_language(RC)
    add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX)
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wa,-mbig-obj>)
    # As much stack as on Linux, for which the limits on nesting were chosen.
    add_link_options($<IF:$<BOOL:${MSVC}>,/STACK:8388608,LINKER:--stack=8388608>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 gives these for correct uses of std::string and std::optional.
    add_compile_options(-Wno-restrict -Wno-array-bounds -Wno-maybe-uninitialized)
endif()
# Several files compile as one, and by default GCC would stop often to free memory.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=786432>)
add_compile_definitions(QT_NO_CAST_FROM_ASCII QT_NO_CAST_TO_ASCII QT_NO_FOREACH)
if(QUEUESCOPE_SANITIZE)
    add_compile_options(-fsanitize=${QUEUESCOPE_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${QUEUESCOPE_SANITIZE})
endif()

# Qt 6.4's moc cannot parse <concepts>. Defining its include guard keeps moc out of it.
set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS)

# Headers of libraries are precompiled once, for all the targets that name the set.
function(add_header_set name)
    cmake_parse_arguments(ARG "" "" "USES;HEADERS" ${ARGN})
    set(stub ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    file(CONFIGURE OUTPUT ${stub} CONTENT "")
    add_library(${name} OBJECT ${stub})
    target_link_libraries(${name} PUBLIC ${ARG_USES})
    target_precompile_headers(${name} PRIVATE ${ARG_HEADERS})
endfunction()

set(core_headers <QCoreApplication> <QFile> <QFileInfo> <QLoggingCategory> <QRegularExpression>
                 <QThread> <QTimer> <deque> <nlohmann/json.hpp>)
set(widget_headers <QApplication> <QBoxLayout> <QDialog> <QLabel> <QMenu> <QPainter> <QPushButton>)
add_header_set(core_headers USES Qt6::Core nlohmann_json::nlohmann_json HEADERS ${core_headers})
add_header_set(widget_headers USES Qt6::Widgets nlohmann_json::nlohmann_json
               HEADERS ${core_headers} ${widget_headers})

function(use_header_set target name)
    target_link_libraries(${target} PRIVATE nlohmann_json::nlohmann_json)
    if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
        target_precompile_headers(${target} REUSE_FROM ${name})
    endif()
endfunction()

# Leaves out of the list the sources that are for another system.
function(keep_own_system list)
    if(WIN32)
        list(FILTER ${list} EXCLUDE REGEX "_posix\\.(cpp|h)$")
    else()
        list(FILTER ${list} EXCLUDE REGEX "_windows\\.(cpp|h)$")
    endif()
    return(PROPAGATE ${list})
endfunction()

# A layer is all the sources in and below one folder. It sees only the headers of what it USES,
# so a dependency that goes the wrong way does not compile. MOC is for one with Q_OBJECT classes.
function(add_layer target folder)
    cmake_parse_arguments(ARG "MOC" "HEADERS" "USES" ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    keep_own_system(sources)
    add_library(${target} STATIC ${sources})
    list(TRANSFORM sources REPLACE "/[^/]+$" "" OUTPUT_VARIABLE folders)
    list(REMOVE_DUPLICATES folders)
    target_include_directories(${target} PUBLIC ${folders})
    target_link_libraries(${target} PUBLIC ${ARG_USES})
    set_target_properties(${target} PROPERTIES AUTOMOC ${ARG_MOC})
    if(ARG_HEADERS)
        use_header_set(${target} ${ARG_HEADERS})
    endif()
endfunction()

# On Windows, it makes UTF-8 the encoding of arguments and of names in the C library.
function(use_manifest target)
    set(folder ${PROJECT_SOURCE_DIR}/app/windows)
    if(MINGW)
        target_sources(${target} PRIVATE ${folder}/manifest.rc)
        set_target_properties(${target} PROPERTIES qt_no_entrypoint ON) # It can start at `main`.
    elseif(WIN32)
        target_sources(${target} PRIVATE ${folder}/queuescope.manifest)
    endif()
endfunction()

add_subdirectory(resources)
add_subdirectory(model)
add_subdirectory(views)
add_subdirectory(app)
if(QUEUESCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
