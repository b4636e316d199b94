# shellcheck shell=bash
# What the scripts share. Source it from the repository's root.

export CMAKE_GENERATOR=Ninja

# Succeeds if the thing that a package provides is here, from that package or not.
have() {
    case $1 in
    build-essential) command -v cc && command -v c++ && command -v make ;;
    ninja-build) command -v ninja ;;
    libuv1-dev) pkg-config --exists libuv ;;
    libmsgpack-dev) pkg-config --exists msgpack-c || pkg-config --exists msgpack ;;
    libcmocka-dev) pkg-config --exists cmocka ;;
    libinih-dev) pkg-config --exists inih ;;
    libjansson-dev) pkg-config --exists jansson ;;
    libsodium-dev | libsystemd-dev) pkg-config --exists "${1%-dev}" ;;
    libarchive-dev) pkg-config --exists libarchive ;;
    libexpat1-dev) pkg-config --exists expat ;;
    zlib1g-dev) pkg-config --exists zlib ;;
    libgnutls28-dev) has_library_file libgnutls.so ;;
    bubblewrap) command -v bwrap ;;
    iproute2) command -v ip ;;
    nftables) PATH=$PATH:/usr/sbin command -v nft ;;
    systemd-container) command -v systemd-nspawn ;;
    libhdf5-dev) pkg-config --exists hdf5 ;;
    libmatio-dev) pkg-config --exists matio ;;
    libcsv-dev) has_library_file libcsv.so ;;
    libmicrohttpd-dev) has_library_file libmicrohttpd.so ;;
    libopenblas0) PATH=$PATH:/sbin ldconfig -p | grep libopenblas.so.0 ;;
    libblas3) has_library_file blas/libblas.so.3 ;;
    libblas-test) has_library_file blas/xblat3d ;;
    liblapack3) has_library_file lapack/liblapack.so.3 ;;
    liblapack-test) has_library_file lapack/xlintstd ;;
    liblapacke) has_library_file liblapacke.so.3 ;;
    libclang-rt-dev) compgen -G "$(clang -print-runtime-dir)/libclang_rt.fuzzer*" ;;
    systemd) command -v systemd-socket-activate ;;
    prometheus) command -v promtool ;;
    openssh-server) PATH=$PATH:/usr/sbin command -v sshd ;;
    dpkg-dev) command -v dpkg-shlibdeps ;;
    man-db) command -v mandb ;;
    libopenmpi-dev) mpicc -E -include mpi.h -x c /dev/null ;;
    openmpi-bin) command -v ompi_info ;;
    libscalapack-openmpi-dev) has_library_file libscalapack-openmpi.so ;;
    scalapack-mpi-test) has_library_file scalapack/openmpi-tests ;;
    r-base-core) command -v Rscript ;;
    python3-venv) /usr/bin/python3 -c 'import ensurepip' ;;
    python3-*) python_with "$python_modules" ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

has_library_file() {
    compgen -G "/usr/lib/*/$1" || compgen -G "${CMAKE_PREFIX_PATH:-/usr}/lib/*/$1"
}

# make_venv FOLDER PACKAGE...: a Python with these from PyPI, unless it is there already.
make_venv() {
    local folder=$1
    shift
    [[ $(cat "$folder/packages" 2>/dev/null) != "$*" ]] || return 0
    /usr/bin/python3 -m venv --clear "$folder"
    "$folder/bin/pip" install --quiet --no-compile "$@"
    echo "$*" >"$folder/packages"
}

# Prints the path of a Python that has these comma-separated modules.
python_with() {
    local python
    for python in python3 /usr/bin/python3; do
        if "$python" -c "import $1, sys; print(sys.executable)" 2>/dev/null; then
            return
        fi
    done
    return 1
}

# Installs those of these Debian packages that are missing. With none missing, it needs neither
# root nor a network.
need() {
    local package missing=() as_root=() python_modules
    python_modules=$(printf '%s\n' "$@" | sed -n 's/^python3-//p' | paste -sd,)
    for package; do
        have "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "Install this system's equivalents of these Debian packages: ${missing[*]}" >&2
        return 1
    fi
    echo "Installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq -o Acquire::Retries=0 -o Acquire::http::Timeout=15 || return
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_for_building() {
    need build-essential cmake ninja-build pkg-config libuv1-dev libmsgpack-dev libopenblas0 \
        libcsv-dev libinih-dev libjansson-dev libmicrohttpd-dev libsodium-dev libsystemd-dev lowdown "$@"
    need libarchive-dev libexpat1-dev zlib1g-dev libhdf5-dev libmatio-dev libgnutls28-dev ||
        echo "Going on without TLS or the file formats that need those." >&2
}

# build FOLDER [CMAKE-OPTION]...
build() {
    local folder=$1
    shift
    echo "Building in $folder"
    cmake -S . -B "$folder" "-DGPUBLAS_WERROR=${GPUBLAS_WERROR:-OFF}" "$@" | sed -n 's/^-- gpublas: //p'
    cmake --build "$folder" --parallel "$(nproc)" | sed -E '/^\[[0-9]+\/[0-9]+\] |^ninja: no work/d'
}
