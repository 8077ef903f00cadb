# Completes the program that this file is named after. The program says what may follow.

function __scoreline_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l plain (string unescape -- "$typed")
    set -l program (string replace --regex '^~/' "$HOME/" -- $words[1])
    set -e words[1]
    set -l lines ($program --complete $words "$plain" 2>/dev/null)
    switch "$lines[1]"
        case files
            set -l option (string match --regex -- '^--[^=]*=' "$typed")
            printf '%s\n' "$option"(__fish_complete_path (string replace --regex -- '^--[^=]*=' '' "$typed"))
        case programs
            complete --do-complete "$typed"
        case '*'
            string join \n -- $lines[2..]
    end
end

complete --command (basename (status filename) .fish) --no-files --arguments '(__scoreline_complete)'
