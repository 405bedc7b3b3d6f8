file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(farfield_test_support STATIC ${support})
target_link_libraries(farfield_test_support PUBLIC farfield_gpu Qt6::Test)
target_compile_definitions(farfield_test_support PUBLIC
    FARFIELD_SOURCE_DIR="${PROJECT_SOURCE_DIR}" FARFIELD_PROGRAM="$<TARGET_FILE:farfield>")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS tst_*.cpp bench_*.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${name} PRIVATE farfield_test_support)
    if(source MATCHES "/tests/(app|bench)/")
        target_link_libraries(${name} PRIVATE farfield_app)
        add_dependencies(${name} farfield)
    endif()
    if(name MATCHES "^tst_")
        # Optimising the suites would only lengthen the build.
        target_compile_options(${name} PRIVATE -O0)
        add_test(NAME ${name} COMMAND ${name})
        set(home ${CMAKE_CURRENT_BINARY_DIR}/home)
        set_tests_properties(${name} PROPERTIES ENVIRONMENT
            "QT_QPA_PLATFORM=offscreen;XDG_CACHE_HOME=${home}/cache;XDG_CONFIG_HOME=${home}/config;XDG_DATA_HOME=${home}/data;XDG_STATE_HOME=${home}/state")
    endif()
endforeach()

include(gpu/programs.cmake)
farfield_link_programs(tst_kernels testPrograms)
add_dependencies(tst_compute_context farfield)
add_dependencies(tst_data_files farfield)
# It writes its own HDF5 samples.
target_include_directories(tst_data_files SYSTEM PRIVATE $<TARGET_PROPERTY:farfield_core,INCLUDE_DIRECTORIES>)

target_sources(tst_parsers PRIVATE fuzz/parsers.cpp)
if(FARFIELD_FUZZ)
    target_compile_options(farfield_core PRIVATE -fsanitize=fuzzer-no-link)
    add_executable(fuzz fuzz/fuzz.cpp fuzz/parsers.cpp)
    target_link_libraries(fuzz PRIVATE farfield_core -fsanitize=fuzzer)
endif()
