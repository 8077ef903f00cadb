#compdef scoreline scoreline-cli
# The program says what may follow.

local line
local -a lines offers
lines=("${(@f)$(${(Q)words[1]/#\~\//$HOME/} --complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")

case $lines[1] in
    files)
        compset -P '--*='
        _files
        ;;
    programs)
        _alternative 'commands:program:_command_names -e' 'files:file:_files'
        ;;
    *)
        for line in "${(@)lines[2,-1]}"; do
            offers+=("${${${line%%$'\t'*}//\\/\\\\}//:/\\:}${${line#*$'\t'}:+:${line#*$'\t'}}")
        done
        _describe word offers
        ;;
esac
