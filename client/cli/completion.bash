# shellcheck shell=bash
# Completes gpublas-cli. The commands, the flags and their values all come from its own --help.

_gpublas_cli() {
    local program=$1 word=$2 previous=$3 command='' each choices='' i
    # Bash makes a word of the = in --flag=value.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word != = ]] || word=''
    for ((i = 1; i < COMP_CWORD; i++)); do
        each=${COMP_WORDS[i]}
        if [[ $each == -- && $command == run ]]; then
            ((i + 1 < COMP_CWORD)) || mapfile -t COMPREPLY < <(compgen -c -- "$word")
            return
        fi
        [[ $command || $each == [-=]* || ${COMP_WORDS[i - 1]} =~ ^(--server|=)$ ]] || command=$each
    done

    if [[ $previous == --* && $command ]]; then
        choices=$("$program" help "$command" | awk -v flag="$previous" '$1 == flag && $2 ~ /\|/ { print $2 }')
    fi
    if [[ $choices ]]; then
        choices=${choices//|/ }
    elif [[ $word == -* ]]; then
        choices="--help --version $("$program" help "$command" | awk '/^  --/ { print $1 }')"
    elif [[ $previous != --server && (! $command || $command == help) ]]; then
        choices=$("$program" help | awk '/^  [a-z]/ { print $1 }')
    elif [[ $previous != -* && ($word == @* || $command == get || $command == rm) ]]; then
        choices=$("$program" ls 2>/dev/null | cut -f1 | sed "s|^@$(id -un)/|@|")
        [[ $word == @* ]] || choices=${choices//@/}
    fi
    # Not by compgen -W, which would expand what other users have called their matrices.
    COMPREPLY=()
    while read -r each; do
        [[ ! $each || $each != "$word"* ]] || COMPREPLY+=("$each")
    done <<<"${choices// /$'\n'}"
}

complete -o default -F _gpublas_cli gpublas-cli
