#compdef roe roevm roe-zygote roe-init
# zsh completion for roe's programs. `roe --complete` knows the words.

local -a lines whole open
local line entry result=1
lines=("${(@f)$(roe --complete "${(@Q)words[1,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
for line in "${(@)lines[2,-1]}"; do
    entry=${${line%%$'\t'*}//:/\\:}:${${line#*$'\t'}%$'\t'}
    if [[ $line == *$'\t'*$'\t' ]]; then open+=("${entry%:}"); else whole+=("${entry%:}"); fi
done
_describe word whole -- open -S '' && result=0
[[ $lines[1] == nothing ]] || compset -P '(-*=|*:)'
case $lines[1] in
files) _files && result=0 ;;
folders) _files -/ && result=0 ;;
esac
return result
