find_package(Qt6 REQUIRED COMPONENTS Test)

function(has_test_packages result python)
    execute_process(COMMAND ${python} -c "import jsonschema, requests, httpx, aiohttp, boto3"
                    RESULT_VARIABLE failed ERROR_QUIET)
    if(failed)
        set(${result} FALSE PARENT_SCOPE)
    endif()
endfunction()
if(CMAKE_CROSSCOMPILING)
    set(suite_seconds 1800)
    set(drive Z:) # Where Wine shows this machine's files. Its Python is found as a user's would be.
    # MinGW's linker takes ten minutes over unoptimised code, and Debian's GCC ignores -fuse-ld. So
    # lld takes the place of the program by which GCC calls its linker.
    file(GENERATE OUTPUT lld/collect2 CONTENT "#!/bin/sh\nexec ld.lld \"$@\"\n"
         FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    add_link_options(-B${CMAKE_CURRENT_BINARY_DIR}/lld -fno-use-linker-plugin)
else()
    set(suite_seconds 600)
    find_program(TEST_PYTHON python3 VALIDATOR has_test_packages)
endif()

# The code under test is optimised. The tests themselves would only take longer to build.
add_header_set(test_headers USES Qt6::Test Qt6::Core nlohmann_json::nlohmann_json
               HEADERS ${core_headers} <QSignalSpy> <QTemporaryDir>)
add_layer(qs_test_support support USES qs_engine qs_exports Qt6::Test HEADERS test_headers)
target_compile_options(qs_test_support PUBLIC -O0)
target_compile_options(test_headers PRIVATE -O0)

if(QUEUESCOPE_SANITIZE STREQUAL thread)
    add_library(sanitizer_aids OBJECT pool_hand_over.cpp unshared_clone.cpp)
    target_link_libraries(sanitizer_aids PRIVATE Qt6::Core)
    target_link_libraries(qs_tasks INTERFACE $<TARGET_OBJECTS:sanitizer_aids>)
    target_link_options(qs_tasks INTERFACE LINKER:--wrap=_ZN11QThreadPool5startEP9QRunnablei)
    add_dependencies(qs_tasks sanitizer_aids)
endif()

# Qt Test would run a debugger on a suite that crashes, and can hang there.
set(test_environment QT_QPA_PLATFORM=offscreen QTEST_DISABLE_STACK_DUMP=1
    QUEUESCOPE_PYTHON=${TEST_PYTHON}
    LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp
    TSAN_OPTIONS=halt_on_error=1:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/races.supp)

# One program for each folder, since each costs a link. Every tst_NAME.cpp in it is one suite, and
# one test to CTest.
function(add_suites folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    keep_own_system(sources)
    add_executable(test_${folder} ${sources})
    use_manifest(test_${folder})
    set_target_properties(test_${folder} PROPERTIES AUTOMOC ON)
    target_link_libraries(test_${folder} PRIVATE qs_test_support ${ARGN})
    # GCC takes a file in a unity build for a header, in which these would be mistakes.
    target_compile_options(test_${folder} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    use_header_set(test_${folder} test_headers)
    target_compile_definitions(test_${folder} PRIVATE SOURCE_DIR="${drive}${PROJECT_SOURCE_DIR}"
                               PROGRAM="${drive}$<TARGET_FILE:queuescope>" PYTHON="${TEST_PYTHON}")
    foreach(source ${sources})
        if(source MATCHES "/tst_([a-z_]+)\\.cpp$")
            add_test(NAME ${folder}.${CMAKE_MATCH_1} COMMAND test_${folder} ${CMAKE_MATCH_1})
            set_tests_properties(${folder}.${CMAKE_MATCH_1} PROPERTIES TIMEOUT ${suite_seconds}
                                 ENVIRONMENT "${test_environment}")
        endif()
    endforeach()
endfunction()

add_suites(model qs_workbench)
if(NOT CMAKE_CROSSCOMPILING)
    find_package(rapidcheck REQUIRED)
    target_link_libraries(test_model PRIVATE rapidcheck)
endif()
add_dependencies(test_model queuescope)
add_suites(window qs_window)

if(NOT WIN32)
    include(scripts.cmake)
    add_subdirectory(bench)
    add_subdirectory(fuzz)
endif()
