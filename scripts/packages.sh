# shellcheck shell=bash
# Installs system packages for the other scripts, which source this file.

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "error: this needs root, and there is no sudo: $*" >&2
        return 1
    fi
}

# install_debian PACKAGE...: installs those that are missing, and says so.
install_debian() {
    local package missing=()
    if ! command -v apt-get >/dev/null; then
        echo "note: there is no apt-get here; install your system's equivalents of: $*" >&2
        return 0
    fi
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ "${#missing[@]}" -gt 0 ] || return 0
    echo "note: installing ${missing[*]}" >&2
    as_root apt-get update -qq >&2
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Rust needs a C linker, which a bare system lacks.
install_linker() {
    command -v cc >/dev/null || install_debian gcc libc6-dev
}

install_mesa() {
    if command -v dnf >/dev/null; then
        as_root dnf install -y mesa-libEGL mesa-dri-drivers >&2
    elif command -v pacman >/dev/null; then
        as_root pacman -S --needed --noconfirm mesa >&2
    else
        install_debian libegl1 libegl-mesa0 libgl1-mesa-dri
    fi
}

# unpack_debian FOLDER SUITES PACKAGE...: unpacks packages into FOLDER/root, once, from the last of the Debian SUITES and
# with the dependencies that the system lacks. It keeps its own apt state, so nothing on the system changes.
unpack_debian() {
    local folder=$1 suites=$2 suite mirror archive status=/var/lib/dpkg/status
    shift 2
    [ ! -d "$folder/root" ] || return 0
    echo "note: unpacking $* into $folder" >&2
    mkdir -p "$folder"/{lists/partial,cache/archives/partial}
    # The system's packages are no use to those of another release.
    [ "${suites%% *}" = bookworm ] || { status=$folder/status && : >"$status"; }
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' | awk '$1 == "bookworm" { url = $2 } END { print url }')
    for suite in $suites; do
        echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
    done >"$folder/sources.list"
    local apt=(apt-get -qq -o Dir::Etc::SourceList="$folder/sources.list" -o Dir::Etc::SourceParts=-
        -o Dir::State::Lists="$folder/lists" -o Dir::State::status="$status" -o Dir::Cache="$folder/cache"
        -o Acquire::Languages=none -o Debug::NoLocking=true -o APT::Sandbox::User="$(id -un)")
    "${apt[@]}" update >&2
    "${apt[@]}" -t "$suite" --yes --allow-downgrades --no-install-recommends --reinstall --download-only install "$@" >&2
    for archive in "$folder"/cache/archives/*.deb; do dpkg-deb -x "$archive" "$folder/partial"; done
    mv "$folder/partial" "$folder/root"
    rm -r "$folder"/{lists,cache}
}
