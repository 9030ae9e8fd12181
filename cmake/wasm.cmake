# The engine as Wasm: the core, the overlay and the Embind surface.
file(GLOB SHADERS CONFIGURE_DEPENDS shaders/*)
generate(assets assets.hpp ${SHADERS})

target_sources(imgui PRIVATE ${IMGUI_DIR}/backends/imgui_impl_glfw.cpp ${IMGUI_DIR}/backends/imgui_impl_opengl3.cpp)
target_compile_definitions(imgui PUBLIC IMGUI_IMPL_OPENGL_ES3 IMGUI_DISABLE_DEFAULT_FONT)

# The build is for size, but for the code that runs once for each record, token, span or step of a replay.
target_compile_options(core PUBLIC -flto PRIVATE -fno-rtti)
target_compile_options(ui PRIVATE -fno-rtti)
target_compile_options(imgui PRIVATE -flto)
function(optimize level)
  list(TRANSFORM ARGN PREPEND src/)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS ${level})
endfunction()
optimize(-O2 formats/common/json_stream.cpp formats/common/numbers.cpp)
optimize(-Os
  capture/decoder.cpp profile/span_builder.cpp profile/span_store.cpp profile/names.cpp render/level_of_detail.cpp
  formats/trace/trace_reader.cpp formats/trace/trace_thread.cpp analysis/totals/function_table.cpp
  analysis/causal/costs.cpp analysis/causal/replay.cpp analysis/causal/savings.cpp analysis/causal/schedule.cpp)

file(GLOB_RECURSE WASM_SOURCES CONFIGURE_DEPENDS src/wasm/*.cpp)
add_executable(engine ${WASM_SOURCES} src/render/rect_renderer.cpp ${GENERATED}/assets.hpp)
compile_by_folder(engine)
target_link_libraries(engine PRIVATE ui embind)
target_link_options(engine PRIVATE
  -flto --no-entry --emit-tsd=engine.d.ts
  -sUSE_GLFW=3 -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sGL_TRACK_ERRORS=0
  -sGL_POOL_TEMP_BUFFERS=0 -sGL_SUPPORT_AUTOMATIC_ENABLE_EXTENSIONS=0 -sTEXTDECODER=2
  -sMODULARIZE -sEXPORT_NAME=createEngine -sENVIRONMENT=web -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
  -sMALLOC=emmalloc -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sINCOMING_MODULE_JS_API=canvas,instantiateWasm,print,printErr)
