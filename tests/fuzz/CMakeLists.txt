# Only a build with libFuzzer links these. Any other has them for clang-tidy.
file(GLOB readers CONFIGURE_DEPENDS fuzz_*.cpp)
add_library(qs_fuzzing INTERFACE)
target_link_libraries(qs_fuzzing INTERFACE qs_import qs_lessons qs_recording qs_export)

if(NOT QUEUESCOPE_SANITIZE MATCHES fuzzer)
    add_library(fuzzers OBJECT EXCLUDE_FROM_ALL ${readers})
    set_target_properties(fuzzers PROPERTIES UNITY_BUILD OFF)
    target_link_libraries(fuzzers PRIVATE qs_fuzzing)
    return()
endif()

add_custom_target(fuzzers)
foreach(source ${readers})
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE qs_fuzzing -fsanitize=fuzzer)
    add_dependencies(fuzzers ${name})
endforeach()
