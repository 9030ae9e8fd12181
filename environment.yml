# The C++ toolchain. ./dev installs it into a per-user cache folder.
name: elm-impact
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9
  - clangxx=21
  - compiler-rt=21
  - clang-tools=21
  - clang-format=21
  - ccache=4
  - cmake=4
  - ninja=1.13
  - catch2=3
  - rapidjson=1.1.0.post20250205
  - unordered_dense=4.8.1
  - fmt=12
  - nodejs=26
