# The engine as Wasm: the core, the overlay and the Embind surface.
set(IMGUI_DIR $ENV{IMGUI_DIR})
if(NOT EXISTS ${IMGUI_DIR}/imgui.h)
  message(FATAL_ERROR "IMGUI_DIR does not point at Dear ImGui's sources. ./dev build fetches them.")
endif()

file(GLOB SHADERS CONFIGURE_DEPENDS shaders/*)
generate(assets assets.hpp ${SHADERS})

add_library(imgui STATIC
  ${IMGUI_DIR}/imgui.cpp ${IMGUI_DIR}/imgui_draw.cpp ${IMGUI_DIR}/imgui_tables.cpp ${IMGUI_DIR}/imgui_widgets.cpp
  ${IMGUI_DIR}/backends/imgui_impl_glfw.cpp ${IMGUI_DIR}/backends/imgui_impl_opengl3.cpp)
target_include_directories(imgui SYSTEM PUBLIC ${IMGUI_DIR} ${IMGUI_DIR}/backends)
# WebGL cannot draw from a base vertex, so a list of more than 64K vertices needs 32-bit indices.
target_compile_definitions(imgui PUBLIC
  ImDrawIdx=unsigned IMGUI_USE_WCHAR32 IMGUI_IMPL_OPENGL_ES3 IMGUI_DEFINE_MATH_OPERATORS IMGUI_DISABLE_FILE_FUNCTIONS
  IMGUI_DISABLE_DEMO_WINDOWS IMGUI_DISABLE_DEBUG_TOOLS IMGUI_DISABLE_OBSOLETE_FUNCTIONS IMGUI_DISABLE_DEFAULT_FONT)

# The build is for size, but for the code that runs once for each record, token, span or step of a replay.
function(optimize level)
  list(TRANSFORM ARGN PREPEND src/)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS ${level})
endfunction()
optimize(-O2 formats/common/json_stream.cpp formats/common/numbers.cpp)
optimize(-Os
  capture/decoder.cpp profile/span_builder.cpp profile/span_store.cpp profile/names.cpp render/level_of_detail.cpp
  formats/trace/trace_reader.cpp formats/trace/trace_thread.cpp analysis/totals/function_table.cpp
  analysis/causal/costs.cpp analysis/causal/replay.cpp analysis/causal/savings.cpp analysis/causal/schedule.cpp)

file(GLOB_RECURSE OVERLAY_SOURCES CONFIGURE_DEPENDS src/ui/*.cpp src/wasm/*.cpp)
add_executable(engine ${OVERLAY_SOURCES} src/render/rect_renderer.cpp ${GENERATED}/assets.hpp)
compile_by_folder(engine)
target_link_libraries(engine PRIVATE core imgui embind)
target_link_options(engine PRIVATE
  --no-entry --emit-tsd=engine.d.ts
  -sUSE_GLFW=3 -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2
  -sMODULARIZE -sEXPORT_NAME=createEngine -sENVIRONMENT=web -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
  -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sINCOMING_MODULE_JS_API=canvas,instantiateWasm,print,printErr)
