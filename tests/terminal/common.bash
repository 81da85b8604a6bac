# What these tests share: Talk.java, and dialogues with a shell on a terminal of their own.

source "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"
CLASSES=$WORK/classes
compile_java "$CLASSES" -XDignore.symbol.file -nowarn "$HERE/fixtures/Talk.java"
TALK=(-cp "$CLASSES" Talk)
GRANTS=(--allow-exec --allow-write .)

build_dialogue() { gcc -D_GNU_SOURCE "$HERE/dialogue.c" -o "$WORK/dialogue" || exit; }

# converse SHELL COMMAND... <STEPS: follows dialogue.c's steps in bash or dash, where `talk` runs Talk by the command.
# Only dash leaves the terminal's modes as a job left them.
converse() {
    local shell=(dash -i) command=("${@:2}" "${TALK[@]}")
    [[ $1 == bash ]] && shell=(bash --norc --noprofile -b -i)
    mkdir -p "$WORK/bin"
    printf '#!/bin/bash\nexec %s "$@"\n' "${command[*]@Q}" >"$WORK/bin/talk"
    chmod +x "$WORK/bin/talk"
    rm -f go pid
    { echo "see ready>" && cat; } | env -u ENV -u LESS PATH="$WORK/bin:$PATH" PS1='ready>' TERM=vt100 HOME="$PWD" \
        HISTFILE= INPUTRC=/dev/null "$WORK/dialogue" "${shell[@]}" || fail "under ${*:2:3}"
}

# like_java SHELL <STEPS: the steps hold for `java`, and for `roe run` with GRANTS.
like_java() {
    local steps=$(cat)
    converse "$1" "${HOTSPOT[@]}" <<<"$steps"
    converse "$1" "$ROE" run "${GRANTS[@]}" <<<"$steps"
}

# roe_alone SHELL <STEPS: for what `java` does not promise.
roe_alone() { converse "$1" "$ROE" run "${GRANTS[@]}"; }

has_ended() { ! grep -qs '^State:.[^Z]' "/proc/$1/status"; }
