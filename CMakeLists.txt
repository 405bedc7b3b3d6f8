cmake_minimum_required(VERSION 3.24)
project(Farfield VERSION 0.3.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Contraction would destroy the error-free transforms.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off -fno-math-errno)
# GCC 12 sees overlaps in std::string that are not there.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Widgets PrintSupport Svg Test)
find_package(OpenCL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(BigNumbers REQUIRED IMPORTED_TARGET mpfr gmp)

include(cmake/Kernels.cmake)
include(cmake/Models.cmake)
include(cmake/PrecompiledHeaders.cmake)
include(CTest)

add_subdirectory(core)
add_subdirectory(gpu)
add_subdirectory(app)
include(cmake/Install.cmake)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
