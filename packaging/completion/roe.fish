# fish completion for roe's programs. `roe --complete` knows the words.

function __roe_complete
    set -l current (commandline --current-token --cut-at-cursor)
    set -l lines (roe --complete (commandline --tokenize --current-process --cut-at-cursor) "$current" 2>/dev/null)
    string trim --right -- $lines[2..]
    set -l option (string match --regex -- '^-[^=]*=' "$current")
    set -l path (string replace -- "$option" '' "$current")
    switch "$lines[1]"
        case files
            string join \n -- "$option"(__fish_complete_path "$path")
        case folders
            string join \n -- "$option"(__fish_complete_directories "$path" '')
    end
end

for program in roe roevm roe-zygote roe-init
    complete --command $program --erase
    complete --command $program --no-files --arguments '(__roe_complete)'
end
