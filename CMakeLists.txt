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
foreach(module ring limits phases formats results evidence source overlay tape play)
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

# The layers that know nothing of Emscripten or ImGui.
set(CORE_PATTERNS base profile capture formats analysis advice report workspace)
list(TRANSFORM CORE_PATTERNS REPLACE ".+" "src/\\0/*.cpp")
file(GLOB_RECURSE CORE_SOURCES CONFIGURE_DEPENDS ${CORE_PATTERNS})
add_library(core STATIC ${CORE_SOURCES} src/render/level_of_detail.cpp ${PROTOCOL_HEADERS})
compile_by_folder(core)
target_include_directories(core PUBLIC src)
target_include_directories(core SYSTEM PUBLIC ${GENERATED} ${LIBRARY_HEADERS})
target_compile_definitions(core PUBLIC FMT_HEADER_ONLY FMT_USE_LOCALE=0 FMT_BUILTIN_TYPES=0 FMT_OPTIMIZE_SIZE=1)
target_compile_options(core PUBLIC -Wall -Wextra -Wconversion -Wshadow -Werror -Wno-missing-field-initializers)

set(IMGUI_DIR $ENV{IMGUI_DIR})
if(NOT EXISTS ${IMGUI_DIR}/imgui.h)
  message(FATAL_ERROR "IMGUI_DIR does not point at Dear ImGui's sources. ./dev build fetches them.")
endif()
add_library(imgui STATIC
  ${IMGUI_DIR}/imgui.cpp ${IMGUI_DIR}/imgui_draw.cpp ${IMGUI_DIR}/imgui_tables.cpp ${IMGUI_DIR}/imgui_widgets.cpp)
target_include_directories(imgui SYSTEM PUBLIC ${IMGUI_DIR} ${IMGUI_DIR}/backends)
# WebGL cannot draw from a base vertex, so a list of more than 64K vertices needs 32-bit indices.
target_compile_definitions(imgui PUBLIC
  ImDrawIdx=unsigned IMGUI_USE_WCHAR32 IMGUI_DEFINE_MATH_OPERATORS IMGUI_DISABLE_FILE_FUNCTIONS
  IMGUI_DISABLE_DEMO_WINDOWS IMGUI_DISABLE_DEBUG_TOOLS IMGUI_DISABLE_OBSOLETE_FUNCTIONS)

# The overlay knows ImGui, but no window and no GL, so the tests can draw it without either.
file(GLOB_RECURSE UI_SOURCES CONFIGURE_DEPENDS src/ui/*.cpp)
add_library(ui STATIC ${UI_SOURCES} ${PROTOCOL_HEADERS})
compile_by_folder(ui)
target_link_libraries(ui PUBLIC core imgui)

if(EMSCRIPTEN)
  include(cmake/wasm.cmake)
else()
  enable_testing()
  target_compile_options(core PRIVATE -O1 -fsanitize=fuzzer-no-link)
  target_compile_options(imgui PRIVATE -O0)
  target_compile_options(ui PRIVATE -O0)
  add_subdirectory(tests/engine)
  add_subdirectory(tests/fuzz)
endif()
