file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.json *.ico
     examples/*.js examples/*.py lessons/*.js lessons/*.py runtime/*.js runtime/*.py templates/*.txt page/*)
set(stub ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp) # A library needs a source of its own.
file(CONFIGURE OUTPUT ${stub} CONTENT "")
add_library(qs_resources STATIC ${stub})
target_link_libraries(qs_resources PUBLIC Qt6::Core)
qt_add_resources(qs_resources built_in PREFIX / FILES ${files})

# The Help menu shows the manual.
file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
     ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/*.png ${PROJECT_SOURCE_DIR}/docs/*.gif)
qt_add_resources(qs_resources manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR} FILES ${manual})
