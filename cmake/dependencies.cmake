# Header-only libraries. Each is linked into a folder of its own, because the toolchain's include
# folder also holds native system headers that Emscripten must not see. With a plain emsdk, those
# that are not installed are fetched.
include(FetchContent)

set(LIBRARY_HEADERS ${CMAKE_BINARY_DIR}/libraries)
file(MAKE_DIRECTORY ${LIBRARY_HEADERS})

function(header_library folder header repository tag)
  find_path(${folder}_INCLUDE ${folder}/${header} HINTS $ENV{CMAKE_PREFIX_PATH}/include NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  if(NOT ${folder}_INCLUDE)
    FetchContent_Declare(${folder} GIT_REPOSITORY https://github.com/${repository} GIT_TAG ${tag} SOURCE_SUBDIR include)
    FetchContent_MakeAvailable(${folder})
    set(${folder}_INCLUDE ${${folder}_SOURCE_DIR}/include)
  endif()
  file(CREATE_LINK ${${folder}_INCLUDE}/${folder} ${LIBRARY_HEADERS}/${folder} SYMBOLIC)
endfunction()

header_library(fmt format.h fmtlib/fmt 12.0.0)
# It has had no release since 2016. This is the commit of environment.yml's version.
header_library(rapidjson reader.h Tencent/rapidjson 24b5e7a8b27f42fa16b96fc70aade9106cf7102f)
header_library(ankerl unordered_dense.h martinus/unordered_dense v4.8.1)
