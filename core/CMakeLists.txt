file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(farfield_core STATIC ${sources})
target_include_directories(farfield_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(farfield_core PUBLIC Qt6::Core Qt6::Gui PkgConfig::BigNumbers)

find_package(PNG REQUIRED)
# Used as headers only, in one file.
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
target_include_directories(farfield_core SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
target_link_libraries(farfield_core PRIVATE PNG::PNG)
