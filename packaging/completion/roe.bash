# bash completion for roe's programs. `roe --complete` knows the words.

_roe() {
    local words paths word meaning rest
    # Split here, since bash also splits at = and :. The dot keeps a last word that is empty.
    read -a words <<<"${COMP_LINE:0:COMP_POINT}."
    words[-1]=${words[-1]%.}
    local settled=
    [[ ${words[-1]} == *"$2" ]] && settled=${words[-1]%"$2"}
    COMPREPLY=()
    {
        read -r paths
        while IFS= read -r rest; do
            word=${rest%%$'\t'*} meaning=${rest#*$'\t'}
            COMPREPLY+=("${word#"$settled"}")
        done
    } < <(roe --complete "${words[@]}" 2>/dev/null)
    [[ ${#COMPREPLY[@]} == 1 && $meaning == *$'\t' ]] && compopt -o nospace
    case $paths:${#COMPREPLY[@]} in
    folders:*) compopt -o dirnames ;;
    files:0) compopt -o default ;;
    files:*) compopt -o filenames && mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- "$2") ;;
    esac
    return 0
}
complete -F _roe roe roevm roe-zygote roe-init
