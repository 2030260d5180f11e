# Shared by the scripts: the Debian packages that each needs, and the build. Progress goes to standard
# error and nothing reads standard input, so that both stay free for the program.
# shellcheck shell=bash disable=SC2034

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/seamline

build_packages=(
  g++ cmake ninja-build pkg-config ccache mold dpkg-dev file
  qt6-base-dev qt6-svg-dev qt6-multimedia-dev libqt6opengl6-dev qt6-qpa-plugins libgl-dev libgl1-mesa-dri
  libavcodec-dev libavformat-dev libavutil-dev libswresample-dev libswscale-dev
  libcli11-dev libexiv2-dev libfmt-dev libglm-dev libhwy-dev librapidcheck-dev libtbb-dev nlohmann-json3-dev
  libceres-dev libopencv-features2d-dev libopencv-imgproc-dev libopencv-stitching-dev libspng-dev libyaml-cpp-dev
  libglib2.0-dev fonts-inter
)
test_packages=(ffmpeg hugin-tools locales man-db qt6-l10n-tools openssl xauth xvfb)
test_packages+=(munge slurm-client slurmctld slurmd)
fuzz_packages=(clang-22 libclang-rt-22-dev ffmpeg)
lint_packages=(clang-format-14 clang-22 clang-tidy-22 git jq shellcheck)

install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. Seamline needs the equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing these Debian packages: ${missing[*]}" >&2
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  # One unreachable repository fails the update, yet seldom the installation.
  "${as_root[@]}" apt-get update -qq </dev/null >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2
  # The tests start servers of their own, so these need no service.
  for package in "${missing[@]}"; do
    [[ $package =~ ^(munge|slurmctld|slurmd)$ ]] || continue
    "${as_root[@]}" invoke-rc.d --quiet "$package" stop >&2 || true
    "${as_root[@]}" update-rc.d "$package" disable >&2 || true
  done
}

# Debian lacks MediaMTX, against which the live tests run. Without it they skip.
install_mediamtx() {
  local folder=$cache/mediamtx
  if [[ -n ${SEAMLINE_MEDIAMTX:-} ]] || command -v mediamtx >/dev/null; then
    return
  fi
  if [[ ! -x $folder/bin/mediamtx ]] && command -v micromamba >/dev/null; then
    echo "Installing MediaMTX from conda-forge into $folder" >&2
    micromamba create -q -y -p "$folder" --override-channels -c conda-forge 'mediamtx=1.17' </dev/null >&2 ||
      echo "MediaMTX could not be installed, so its tests will skip." >&2
  fi
  export SEAMLINE_MEDIAMTX=$folder/bin/mediamtx
}

# An existing build folder keeps its settings, unless SEAMLINE_PRESET names a preset.
configure() {
  if [[ -n ${SEAMLINE_PRESET:-} || ! -f $root/build/build.ninja ]]; then
    cmake -S "$root" -B "$root/build" --preset "${SEAMLINE_PRESET:-default}" </dev/null >&2
  fi
}

build() {
  configure
  cmake --build "$root/build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$1" </dev/null >&2
}
