# shellcheck shell=bash
# Prepares to build for an architecture, without changing the system's package sources.

# choose_target amd64|arm64: sets ARCH, MACHINE, WORK, SYSROOT and CMAKE_TARGET.
choose_target() {
  ARCH=$1 WORK=$ROOT/build/package/$1 SYSROOT='' CMAKE_TARGET=()
  case $ARCH in
  amd64) MACHINE=x86_64 ;;
  arm64) MACHINE=aarch64 ;;
  *) echo "The architecture must be amd64 or arm64." >&2 && exit 2 ;;
  esac
  install_packages "${BUILD_PACKAGES[@]}" dpkg-dev
  mkdir -p "$WORK"/apt/{lists/partial,archives/partial}
  [[ $ARCH == "$(dpkg --print-architecture)" ]] || unpack_sysroot
}

# apt-get with lists of its own: for ARCH, with sources, and as if nothing were installed.
private_apt() {
  local apt=$WORK/apt
  local options=(-qq -o Dir::State::Lists="$apt/lists" -o Dir::State::status="$apt/status"
    -o Dir::Cache="$apt" -o Dir::Etc::SourceList="$apt/sources.list" -o Dir::Etc::SourceParts=-
    -o APT::Architecture="$ARCH" -o APT::Architectures="$ARCH" -o Debug::NoLocking=1
    -o APT::Sandbox::User="$(id -un)")
  if [[ ! -f $apt/updated ]]; then
    touch "$apt/status"
    # shellcheck disable=SC2016
    apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' |
      grep -E '(debian|ubuntu).* (main|universe)$' | sort -u |
      sed 's/.*/deb &\ndeb-src &/' >"$apt/sources.list"
    apt-get "${options[@]}" update >&2
    touch "$apt/updated"
  fi
  apt-get "${options[@]}" "$@" >&2
}

unpack_sysroot() {
  local archive libraries
  install_packages "crossbuild-essential-$ARCH"
  SYSROOT=$WORK/sysroot
  if [[ ! -d $SYSROOT ]]; then
    mapfile -t libraries < <(printf '%s\n' "${BUILD_PACKAGES[@]}" | grep -- '-dev$')
    private_apt install -y --download-only --no-install-recommends "${libraries[@]}" libcriterion-dev
    for archive in "$WORK"/apt/archives/*.deb; do dpkg -x "$archive" "$SYSROOT.partial"; done
    # An absolute link would lead out of the sysroot.
    find "$SYSROOT.partial" -lname '/*' -exec sh -c 'ln -sfn "$1$(readlink "$2")" "$2"' - "$SYSROOT" {} \;
    mv "$SYSROOT.partial" "$SYSROOT"
  fi
  export PKG_CONFIG_SYSROOT_DIR=$SYSROOT
  export PKG_CONFIG_LIBDIR=$SYSROOT/usr/lib/$MACHINE-linux-gnu/pkgconfig:$SYSROOT/usr/share/pkgconfig
  # shellcheck disable=SC2034
  CMAKE_TARGET=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR="$MACHINE" -DCMAKE_SYSROOT="$SYSROOT"
    -DCMAKE_C_COMPILER="$MACHINE-linux-gnu-gcc" -DCMAKE_CXX_COMPILER="$MACHINE-linux-gnu-g++"
    -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER)
}

# Debian's archive needs GnuTLS, which cannot be linked statically, so this builds one without TLS.
build_static_microhttpd() {
  local prefix=$WORK/microhttpd
  if [[ ! -f $SYSROOT$prefix/lib/libmicrohttpd.a ]]; then
    rm -rf "$WORK/source" && mkdir "$WORK/source"
    (
      cd "$WORK/source" && private_apt source libmicrohttpd && cd libmicrohttpd-*/ &&
        ./configure --host="$MACHINE-linux-gnu" --prefix="$prefix" --disable-{https,shared,doc,examples,curl} \
          --disable-{bauth,dauth,httpupgrade} CFLAGS="-O2 -ffunction-sections" &&
        make -j "$(nproc)" install DESTDIR="$SYSROOT"
    ) >"$WORK/microhttpd.log" 2>&1 || { tail "$WORK/microhttpd.log" >&2 && exit 1; }
  fi
  export PKG_CONFIG_PATH=$SYSROOT$prefix/lib/pkgconfig
}
