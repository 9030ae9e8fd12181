cmake_minimum_required(VERSION 3.25)
project(elm-impact LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/dependencies.cmake)

set(GENERATED ${CMAKE_BINARY_DIR}/generated)
function(generate what header)
  add_custom_command(
    OUTPUT ${GENERATED}/${header}
    COMMAND node --import tsx scripts/generate.ts ${what} ${GENERATED}/${header}
    DEPENDS scripts/generate.ts ${ARGN}
    WORKING_DIRECTORY ${CMAKE_SOURCE_DIR})
endfunction()
generate(layout ring_layout.hpp js-bridge/ring/layout.ts)

# The layers that know nothing of Emscripten or ImGui, and so build natively too.
file(GLOB CORE_SOURCES CONFIGURE_DEPENDS src/profile/*.cpp src/capture/*.cpp src/analysis/*.cpp src/formats/*.cpp)
add_library(core STATIC ${CORE_SOURCES} src/render/level_of_detail.cpp ${GENERATED}/ring_layout.hpp)
target_include_directories(core PUBLIC src)
target_include_directories(core SYSTEM PUBLIC ${GENERATED} ${LIBRARY_HEADERS})
target_compile_definitions(core PUBLIC FMT_HEADER_ONLY FMT_USE_LOCALE=0)
target_compile_options(core PUBLIC -Wall -Wextra -Wconversion -Wshadow -Werror -Wno-missing-field-initializers)

if(EMSCRIPTEN)
  include(cmake/wasm.cmake)
else()
  enable_testing()
  target_compile_options(core PRIVATE -O1 -fsanitize=fuzzer-no-link)
  add_subdirectory(tests/engine)
  add_subdirectory(tests/fuzz)
endif()
