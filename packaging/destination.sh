# What `install` and `uninstall` share: $root, where the files go, and the record of what is there.
# The record has a path a line, relative to $root. A folder ends in a slash, and is listed only if roe made it.

set -euo pipefail
shopt -s nullglob

die() {
    echo "roe: $*" >&2
    exit 1
}

# Not every shell expands the tilde in `make install PREFIX=~/.local`.
PREFIX=${PREFIX/#\~\//$HOME/} DESTDIR=${DESTDIR/#\~\//$HOME/}
[[ $PREFIX == /* ]] || die "PREFIX must be an absolute path, not '$PREFIX'"
[[ $PREFIX != *[[:cntrl:]:,\$]* ]] ||
    die "PREFIX cannot hold a colon, a comma, a dollar sign or a control character: search paths and roe.pc could not name it"
PREFIX=$(realpath --canonicalize-missing --no-symlinks "$PREFIX")
PREFIX=${PREFIX%/}
root=$(realpath --canonicalize-missing --no-symlinks -- "$DESTDIR$PREFIX/")
RECORD=lib/roe/installed-files

# Removes the paths on standard input: the files, and then those of the folders that are empty.
remove_paths() (
    cd "$root"
    local paths=$(LC_ALL=C sort --reverse) folder
    sed '/\/$/d; /^$/d' <<<"$paths" | xargs --delimiter='\n' rm -f --
    sed -n '/\/$/p' <<<"$paths" | while IFS= read -r folder; do
        [[ ! -d $folder ]] || rmdir --ignore-fail-on-non-empty -- "$folder"
    done
)
