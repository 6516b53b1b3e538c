find_package(Qt6 REQUIRED COMPONENTS Test)

function(has_test_packages result python)
    execute_process(COMMAND ${python} -c "import jsonschema, requests, httpx, aiohttp, boto3"
                    RESULT_VARIABLE failed ERROR_QUIET)
    if(failed)
        set(${result} FALSE PARENT_SCOPE)
    endif()
endfunction()
find_program(TEST_PYTHON python3 VALIDATOR has_test_packages)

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
    add_executable(test_${folder} ${sources})
    set_target_properties(test_${folder} PROPERTIES AUTOMOC ON)
    target_link_libraries(test_${folder} PRIVATE qs_test_support ${ARGN})
    # GCC takes a file in a unity build for a header, in which these would be mistakes.
    target_compile_options(test_${folder} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    use_header_set(test_${folder} test_headers)
    target_compile_definitions(test_${folder} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                               PROGRAM="$<TARGET_FILE:queuescope>" PYTHON="${TEST_PYTHON}")
    foreach(source ${sources})
        if(source MATCHES "/tst_([a-z_]+)\\.cpp$")
            add_test(NAME ${folder}.${CMAKE_MATCH_1} COMMAND test_${folder} ${CMAKE_MATCH_1})
            set_tests_properties(${folder}.${CMAKE_MATCH_1} PROPERTIES TIMEOUT 600
                                 ENVIRONMENT "${test_environment}")
        endif()
    endforeach()
endfunction()

find_package(rapidcheck REQUIRED)
add_suites(model qs_workbench rapidcheck)
add_dependencies(test_model queuescope)
add_suites(window qs_window)

add_test(NAME docs.commands COMMAND ${TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/docs/run_commands.py
                                    $<TARGET_FILE:queuescope>)
set_tests_properties(docs.commands PROPERTIES TIMEOUT 600 ENVIRONMENT "${test_environment}")

add_test(NAME clients.watched COMMAND ${TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/clients/check_clients.py
                                      $<TARGET_FILE:queuescope>)
set_tests_properties(clients.watched PROPERTIES TIMEOUT 600 ENVIRONMENT "${test_environment}")

foreach(store Tus Rclone Minio)
    string(TOLOWER stores.${store} name)
    add_test(NAME ${name} COMMAND ${TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/stores/check_stores.py
                                  $<TARGET_FILE:queuescope> ${store}Test)
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77
                         ENVIRONMENT "${test_environment}")
endforeach()

find_program(TEST_CHROMIUM NAMES chromium chromium-browser)
if(TEST_CHROMIUM)
    add_test(NAME page.chromium COMMAND ${TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/page/check_page.py
                                        $<TARGET_FILE:queuescope> ${TEST_CHROMIUM})
    set_tests_properties(page.chromium PROPERTIES TIMEOUT 600 ENVIRONMENT "${test_environment}")
else()
    message(WARNING "There is no Chromium, so exported pages are not tested")
endif()

add_subdirectory(bench)
add_subdirectory(fuzz)
