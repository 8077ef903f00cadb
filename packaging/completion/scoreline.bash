# shellcheck shell=bash
# Completes scoreline and scoreline-cli. The program says what may follow.

_scoreline()
{
    # Bash also breaks words at : = and @, so the pieces that no space parts are joined again.
    local line=${COMP_LINE:0:COMP_POINT} words=() piece
    for piece in "${COMP_WORDS[@]:0:COMP_CWORD}"; do
        [[ ${#words[@]} -eq 0 || $line == [[:space:]]* ]] && words+=("")
        words[${#words[@]} - 1]+=$piece
        line=${line#*"$piece"}
    done
    [[ $line == [[:space:]]* ]] && words+=("")
    words[${#words[@]} - 1]+=${line#"${line%%[![:space:]]*}"}

    # What is offered replaces only $2, the word's last piece.
    local typed=${words[${#words[@]} - 1]} kind word
    local kept=${typed%"$2"}
    words[${#words[@]} - 1]=${typed//[\\\"\']/}
    COMPREPLY=()
    {
        read -r kind
        while IFS=$'\t' read -r word _; do
            [[ $kept == [\"\'] ]] || printf -v word %q "${word#"$kept"}"
            COMPREPLY+=("$word")
        done
    } < <("${1/#\~\//$HOME/}" --complete "${words[@]:1}" 2>/dev/null)

    case $kind in
        files) compopt -o default ;;
        programs)
            compopt -o default
            while read -r word; do COMPREPLY+=("$word"); done < <(compgen -c -- "$2")
            ;;
    esac
}

complete -F _scoreline scoreline scoreline-cli
