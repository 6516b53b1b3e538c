function(add_benchmark name)
    add_executable(bench_${name} EXCLUDE_FROM_ALL ${name}.cpp)
    target_link_libraries(bench_${name} PRIVATE ${ARGN})
    target_include_directories(bench_${name} PRIVATE ../window)
    add_dependencies(benchmarks bench_${name})
endfunction()

add_custom_target(benchmarks)
add_benchmark(frames qs_paint qs_workbench)
add_benchmark(reaction qs_window)
add_benchmark(watching_window qs_window)
add_benchmark(empty_window Qt6::Widgets)
add_benchmark(stalls qs_window Qt6::Test)
add_benchmark(monkey_memory qs_window Qt6::Test)
target_sources(bench_monkey_memory PRIVATE ../window/monkey.cpp)

target_compile_definitions(bench_frames PRIVATE
                           FLEET_SCENARIO="${CMAKE_CURRENT_SOURCE_DIR}/fleet.json")
