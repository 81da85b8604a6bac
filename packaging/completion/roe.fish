# fish completion for roe's programs. `roe --complete` knows the words.

function __roe_complete
    set -l current (commandline --current-token --cut-at-cursor)
    set -l lines (roe --complete (commandline --tokenize --current-process --cut-at-cursor) "$current" 2>/dev/null)
    string trim --right -- $lines[2..]
    # For a command that it does not know, fish offers files.
    switch "$lines[1]"
        case files
            complete --do-complete "__roe_unknown $current"
        case folders
            complete --do-complete "__roe_unknown $current" | string match -- '*/'
    end
end

for program in roe roevm roe-zygote roe-init
    complete --command $program --erase
    complete --command $program --no-files --arguments '(__roe_complete)'
end
