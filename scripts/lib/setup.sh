# shellcheck shell=bash
# Shared by the scripts: installs what is missing, and builds. Sourcing it moves to the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit
ROOT=$PWD

BUILD_PACKAGES=(build-essential cmake ninja-build pkg-config ca-certificates protobuf-c-compiler
  libprotobuf-c-dev libmicrohttpd-dev libjansson-dev zlib1g-dev libglib2.0-dev libpcre2-dev
  libcsv-dev libcmark-gfm-dev libcmark-gfm-extensions-dev)
# Node.js from elsewhere (nvm, NodeSource) is fine, and would conflict with Debian's.
command -v npm >/dev/null || BUILD_PACKAGES+=(npm)

install_packages() {
  local missing=() package sudo=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. Assuming that you have the equivalents of: $*" >&2
    return
  fi
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    sudo=(sudo)
    if ! { sudo -n true || { [[ -t 0 ]] && sudo -v; }; } 2>/dev/null; then
      echo "Some packages are missing. Have an administrator run:" >&2
      echo "  sudo apt-get update && sudo apt-get install --no-install-recommends ${missing[*]}" >&2
      exit 1
    fi
  fi
  echo "Installing ${missing[*]}" >&2
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# build FOLDER [CMAKE OPTION...]
build() {
  local folder=$1
  shift
  install_packages "${BUILD_PACKAGES[@]}"
  if (($(node -p 'parseInt(process.versions.node)') < 18)); then
    echo "Building the page needs Node.js 18 or later; this is $(node --version)." >&2
    exit 1
  fi
  [[ -f $folder/CMakeCache.txt ]] || set -- -G Ninja "$@"
  cmake -S "$ROOT" -B "$folder" --log-level=WARNING "$@" >/dev/null
  cmake --build "$folder" >&2
}

# The tests' tools, beside the build's.
build_with_tests() {
  local folder=$1
  shift
  install_packages libcriterion-dev
  build "$folder" -DTBSERVE_TESTS=ON "$@"
}

install_browser() {
  [[ -n ${CHROMIUM:-} ]] || command -v chromium chromium-browser google-chrome >/dev/null ||
    install_packages chromium fonts-dejavu-core
}

# conda_environment FOLDER PACKAGE...
conda_environment() {
  local folder=$1 conda
  shift
  [[ -x $folder/bin/python ]] && return
  if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
    echo "This needs micromamba, mamba or conda, to install from conda-forge: $*" >&2
    exit 1
  fi
  "$conda" create -y -q -p "$folder" --override-channels -c conda-forge "$@" >&2
}

# Sets PEER to an environment with the real TensorBoard. TBSERVE_PEER names an existing one.
install_peer() {
  PEER=${TBSERVE_PEER:-$ROOT/build/peer}
  conda_environment "$PEER" python=3.11 tensorboard=2.20 tensorboard-data-server 'setuptools<80' \
    pandas requests
}
