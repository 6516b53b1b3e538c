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

find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Network Svg)

# Fused multiply-add would make a simulation's values depend on the processor.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    -ffp-contract=off -fno-math-errno -fno-semantic-interposition)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 gives these for correct uses of std::string and std::optional.
    add_compile_options(-Wno-restrict -Wno-array-bounds -Wno-maybe-uninitialized)
endif()
add_compile_definitions(QT_NO_CAST_FROM_ASCII QT_NO_CAST_TO_ASCII QT_NO_FOREACH)
if(QUEUESCOPE_SANITIZE)
    add_compile_options(-fsanitize=${QUEUESCOPE_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${QUEUESCOPE_SANITIZE})
endif()

# Qt 6.4's moc cannot parse <concepts>. Defining its include guard keeps moc out of it.
set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS)

# A layer is all the sources of one folder. It sees only the headers of what it USES, so a
# dependency that goes the wrong way does not compile. HEADERS are precompiled.
function(add_layer target folder)
    cmake_parse_arguments(ARG "" "" "USES;HEADERS" ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_library(${target} STATIC ${sources})
    target_include_directories(${target} PUBLIC ${folder})
    target_link_libraries(${target} PUBLIC ${ARG_USES})
    if(ARG_HEADERS)
        set_target_properties(${target} PROPERTIES AUTOMOC ON)
        target_precompile_headers(${target} PRIVATE ${ARG_HEADERS})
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
