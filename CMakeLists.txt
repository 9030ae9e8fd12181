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
foreach(module ring limits phases formats results evidence source overlay)
  generate(${module} protocol/${module}.hpp scripts/cpp-protocol.ts ${PROTOCOL_SOURCES})
  list(APPEND PROTOCOL_HEADERS ${GENERATED}/protocol/${module}.hpp)
endforeach()

# Most of a file's time goes to the standard headers, so the files of one folder are compiled as one unit. The formats
# and the rules have a folder or a file each, and are grouped with their layer.
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE relative)
    string(REGEX MATCH "^(src/(formats|advice)|.*/)" folder ${relative})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# The layers that know nothing of Emscripten or ImGui, and so build natively too.
set(CORE_PATTERNS base profile capture formats analysis advice report)
list(TRANSFORM CORE_PATTERNS REPLACE ".+" "src/\\0/*.cpp")
file(GLOB_RECURSE CORE_SOURCES CONFIGURE_DEPENDS ${CORE_PATTERNS})
add_library(core STATIC ${CORE_SOURCES} src/render/level_of_detail.cpp ${PROTOCOL_HEADERS})
compile_by_folder(core)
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
