# shellcheck shell=bash
# Finds or installs everything that a build needs, and exports its locations. Sourced by ./dev.
#
# It all lives in one per-user folder, because Emscripten rebuilds its system libraries
# (minutes) whenever its own path changes.

CACHE=${ELM_IMPACT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/elm-impact}
export ELM_IMPACT_CACHE=$CACHE

BINARYEN_VERSION=121
ELM_GRAMMAR_VERSION=5.9.4
IMGUI_VERSION=1.92.2b
IMGUI_DEBIAN_SUITE=forky
IMGUI_DEBIAN_SHA256=e7bd201d56b5ee90d24d5dac85e5c12f98bdb95410252a62d27b7f89e4566d48

step() { printf '\033[1m==> %s\033[0m\n' "$*" >&2; }
fail() {
  printf 'elm-impact: %s\n' "$*" >&2
  exit 1
}
has() { command -v "$1" >/dev/null 2>&1; }
sha256() { if has sha256sum; then sha256sum "$1"; else shasum -a 256 "$1"; fi | cut -d' ' -f1; }

conda_client() {
  local client
  for client in micromamba mamba conda; do
    if has "$client"; then
      echo "$client"
      return
    fi
  done
}

install_conda_toolchain() {
  local client=$1
  step "Installing the toolchain with $client into $CACHE (once; a few minutes)"
  rm -rf "$CACHE/env" "$CACHE/binaryen"
  "$client" env create --yes --prefix "$CACHE/env" --file environment.yml >&2
  # This Emscripten build depends on Binaryen 117, which rejects the flags of an optimised link,
  # so a newer one gets an environment of its own.
  "$client" create --yes --prefix "$CACHE/binaryen" --override-channels --channel conda-forge \
    "binaryen=$BINARYEN_VERSION" >&2
  cp environment.yml "$CACHE/env/installed.yml"
}

use_conda_toolchain() {
  export PATH=$CACHE/env/bin:$PATH
  export EM_BINARYEN_ROOT=$CACHE/binaryen
  export CMAKE_PREFIX_PATH=$CACHE/env
  export CXX=$CACHE/env/bin/clang++
  # A second checkout, such as the one that npm makes of a git URL, reuses the first one's objects.
  export CMAKE_CXX_COMPILER_LAUNCHER=$CACHE/env/bin/ccache
  export CCACHE_DIR=$CACHE/ccache CCACHE_MAXSIZE=1G CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
}

ensure_compilers() {
  local client tool
  client=$(conda_client)
  if cmp -s environment.yml "$CACHE/env/installed.yml"; then
    use_conda_toolchain
  elif [ -n "$client" ]; then
    install_conda_toolchain "$client"
    use_conda_toolchain
  elif has emcc; then
    for tool in cmake ninja node npm; do
      has "$tool" || fail "found an emsdk but no $tool. Install $tool, or install micromamba, which brings everything."
    done
  else
    fail "no toolchain found. Install micromamba (or mamba or conda), or put Emscripten 4's emsdk on PATH, then run this again."
  fi
  EMSCRIPTEN_ROOT=$(em-config EMSCRIPTEN_ROOT)
  export EMSCRIPTEN_ROOT
}

# Downloads Debian's source package through the machine's own mirror, leaving apt's state alone.
imgui_from_debian() {
  local work=$1 mirror archive
  has apt-get || return 1
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 -E '/debian/?$') || return 1
  mkdir -p "$work/sources" "$work/lists/partial" "$work/cache"
  # The suite is newer than the machine's keyring may be; the pinned checksum vouches for the file.
  echo "deb-src [trusted=yes] $mirror $IMGUI_DEBIAN_SUITE main" >"$work/sources/imgui.list"
  local apt=(apt-get -qq "-oDir::Etc::SourceParts=$work/sources" -oDir::Etc::SourceList=/dev/null
    "-oDir::State::Lists=$work/lists" "-oDir::Cache=$work/cache")
  (cd "$work" && "${apt[@]}" update && "${apt[@]}" source --download-only imgui) >"$work/apt.log" 2>&1 || return 1
  archive=$work/imgui_$IMGUI_VERSION+ds.orig.tar.xz
  [ -f "$archive" ] && [ "$(sha256 "$archive")" = "$IMGUI_DEBIAN_SHA256" ] || return 1
  mkdir "$work/imgui" && tar -xf "$archive" -C "$work/imgui" --strip-components=1
}

ensure_imgui() {
  export IMGUI_DIR=${IMGUI_DIR:-$CACHE/imgui-$IMGUI_VERSION}
  [ -f "$IMGUI_DIR/imgui.h" ] && return
  step "Fetching Dear ImGui $IMGUI_VERSION"
  local work
  work=$(mktemp -d)
  imgui_from_debian "$work" ||
    git clone --quiet --depth 1 --branch "v$IMGUI_VERSION" https://github.com/ocornut/imgui "$work/imgui" ||
    fail "could not fetch Dear ImGui $IMGUI_VERSION. Unpack its sources anywhere and set IMGUI_DIR to that folder."
  mv "$work/imgui" "$IMGUI_DIR"
  rm -rf "$work"
}

# npm's package builds a native module when it is installed, so only its sources are taken, and made into Wasm.
ensure_elm_grammar() {
  export ELM_GRAMMAR=$CACHE/tree-sitter-elm-$ELM_GRAMMAR_VERSION.wasm
  [ -f "$ELM_GRAMMAR" ] && return
  step "Building tree-sitter-elm $ELM_GRAMMAR_VERSION"
  local work
  work=$(mktemp -d)
  (cd "$work" && tar -xzf "$(npm pack --silent "@elm-tooling/tree-sitter-elm@$ELM_GRAMMAR_VERSION")")
  emcc -Os -Wno-version-check -sSIDE_MODULE=2 -sEXPORTED_FUNCTIONS=_tree_sitter_elm -I"$work/package/src" \
    "$work"/package/src/{parser,scanner}.c -o "$work/grammar.wasm" >&2
  mv "$work/grammar.wasm" "$ELM_GRAMMAR"
  rm -rf "$work"
}

ensure_node_modules() {
  export PATH=$PWD/node_modules/.bin:$PATH
  cmp -s package-lock.json node_modules/.installed-lock.json && return
  step "Installing npm packages"
  npm ci --ignore-scripts --include=dev >&2
  cp package-lock.json node_modules/.installed-lock.json
}

ensure_toolchain() {
  mkdir -p "$CACHE"
  ensure_compilers
  ensure_imgui
  ensure_elm_grammar
  ensure_node_modules
}

# The oldest Node that package.json promises, for the tests.
ensure_oldest_node() {
  [ -z "${OLDEST_NODE:-}" ] || return 0
  local version client
  version=$(node -p 'require("./package.json").engines.node.slice(2)')
  export OLDEST_NODE=$CACHE/node-$version/bin/node
  [ -x "$OLDEST_NODE" ] && return
  client=$(conda_client)
  [ -n "$client" ] || fail "the tests need Node $version too. Install it, and set OLDEST_NODE to its path."
  step "Installing Node $version"
  "$client" create --yes --prefix "$CACHE/node-$version" --override-channels --channel conda-forge "nodejs=$version" >&2
}

# Tests drive the machine's own browsers. As root on Debian, which is what CI is, they are installed.
ensure_browsers() {
  local missing=()
  [ -n "${CHROMIUM:-}" ] || has chromium || has chromium-browser || has google-chrome || missing+=(chromium)
  [ -n "${FIREFOX:-}" ] || has firefox-esr || has firefox || missing+=(firefox-esr)
  [ "$(uname)" != Linux ] || has Xvfb || missing+=(xvfb)
  [ ${#missing[@]} -eq 0 ] && return
  local as_root=()
  if [ "$(id -u)" -ne 0 ]; then as_root=(sudo); fi
  has apt-get && { [ ${#as_root[@]} -eq 0 ] || has sudo; } ||
    fail "the browser tests need: ${missing[*]}. Install them, or set CHROMIUM and FIREFOX to the browsers' paths."
  step "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}" >&2
}
