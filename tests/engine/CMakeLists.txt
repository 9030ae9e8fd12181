find_package(Catch2 3 QUIET)
if(NOT Catch2_FOUND)
  FetchContent_Declare(Catch2 GIT_REPOSITORY https://github.com/catchorg/Catch2 GIT_TAG v3.9.1 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(Catch2)
endif()

file(GLOB_RECURSE TEST_SOURCES CONFIGURE_DEPENDS *.cpp)
add_executable(engine_tests ${TEST_SOURCES})
target_include_directories(engine_tests PRIVATE .)
target_link_libraries(engine_tests PRIVATE core Catch2::Catch2WithMain)
target_compile_definitions(engine_tests PRIVATE FILES_FOLDER="${PROJECT_SOURCE_DIR}/tests/files")
# Optimising them would take longer than running them.
target_compile_options(engine_tests PRIVATE -O0)
add_test(NAME engine COMMAND engine_tests)
