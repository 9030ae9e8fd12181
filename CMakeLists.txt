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
file(GLOB PROTOCOL_SOURCES js-bridge/protocol/*.ts)
foreach(module ring phases formats results evidence source overlay)
  generate(${module} protocol/${module}.hpp scripts/cpp-protocol.ts ${PROTOCOL_SOURCES})
  list(APPEND PROTOCOL_HEADERS ${GENERATED}/protocol/${module}.hpp)
endforeach()

# The layers that know nothing of Emscripten or ImGui, and so build natively too.
set(CORE_PATTERNS base profile capture formats analysis advice report)
list(TRANSFORM CORE_PATTERNS REPLACE ".+" "src/\\0/*.cpp")
file(GLOB_RECURSE CORE_SOURCES CONFIGURE_DEPENDS ${CORE_PATTERNS})
add_library(core STATIC ${CORE_SOURCES} src/render/level_of_detail.cpp ${PROTOCOL_HEADERS})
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
