#!/bin/sh
# A characterisation test: it compares what a command does with what it did when it was pinned.
# The command runs in a temporary copy of the project. After a change that you intend, run this with --update.
set -eu

command=@COMMAND@
folder=@FOLDER@

# What changes from run to run is not compared: these lines and, with `yes`, files that are not expected.
names_vary=@NAMES_VARY@
unstable() {
    case $1 in
@UNSTABLE@        *) ;;
    esac
}

unset CDPATH
export LC_ALL=C
here=$(cd -- "$(dirname -- "$0")" && pwd -P)
expected=$here/$(basename -- "$0" .sh)
project=${PINNED_PROJECT:-$here/@WAY_TO_ROOT@}
work=$(mktemp -d)
trap 'cd / && chmod -R u+rwx "$work" && rm -rf "$work"' EXIT
trap 'exit 130' HUP INT TERM
work=$(cd "$work" && pwd -P)
copy=$work/copy/@PROJECT@

mkdir -p "$copy" "$work/home" "$work/tmp" "$work/actual"
cd "$project"
find . ! -name . -prune ! -name .git ! -name .refactor -exec sh -c 'cp -RP "$@" "$0"' "$copy" {} +
chmod -R u+w "$copy"
cd "$copy"
# The command was pinned without such tests around it.
scripts=$(find . -type f -name '*@SUFFIX@.sh')
printf '%s\n' "$scripts" | while IFS= read -r script && [ "$script" ]; do
    rm -rf "$script" "${script%.sh}"
    rmdir -p "${script%/*}" 2>/dev/null || true
done
mkdir -p "./$folder"

files() { find . \( @CACHES@ \) -prune -o -type f "$@"; }
sums() { files -exec cksum {} + | sort; }
names() { cut -d ' ' -f 3- "$@" | sort; }
literal() { printf '%s\n' "$1" | sed 's/[][\/.*^$]/\\&/g'; }
mask="s/$(literal "$copy")/<project>/g; s/$(literal "$work")/<temporary>/g"
keep() {
    [ "$names_vary" = no ] || [ -f "$expected/$1" ] || return 0
    mkdir -p "$(dirname "$work/actual/$1")"
    sed -e "$mask" -e "$(unstable "$1")" >"$work/actual/$1"
}

sums >"$work/before"
# Once the clock has moved on, even a file that is written with its old contents is newer than the list.
until [ "$(echo >"$work/now" && find "$work/now" -newer "$work/before")" ]; do :; done
status=0
(cd "./$folder" && HOME=$work/home TMPDIR=$work/tmp LC_ALL=C.UTF-8 NO_COLOR=1 exec sh -c "$command" @SHELL_NAME@) \
    </dev/null >"$work/stdout" 2>"$work/stderr" || status=$?
sums >"$work/after"

echo "$status" | keep status
keep stdout <"$work/stdout"
keep stderr <"$work/stderr"
{ comm -13 "$work/before" "$work/after" | names; files -newer "$work/before" -print; } | sort -u |
    while IFS= read -r file; do keep "files/${file#./}.written" <"$file"; done
names "$work/before" |
    while IFS= read -r file; do [ -e "$file" ] || echo deleted | keep "files/${file#./}.deleted"; done

if [ "${1:-}" = --update ]; then
    rm -rf "$expected"
    cp -R "$work/actual" "$expected"
else
    cd "$work"
    cp -R "$expected" expected
    diff -ru expected actual
    printf 'As pinned: %s\n' "$command"
fi
