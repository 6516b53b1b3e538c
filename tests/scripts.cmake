# The tests that are Python scripts, which drive the program from outside.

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
