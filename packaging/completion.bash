# shellcheck shell=bash
# Completes tbserve's commands and flags, which it learns from --help, and otherwise paths.
_tbserve() {
  local word=${COMP_WORDS[COMP_CWORD]} command=serve choices
  [[ ${COMP_WORDS[1]} == -* ]] || ((COMP_CWORD == 1)) || command=${COMP_WORDS[1]}
  if [[ $word == -* ]]; then
    choices=$("$1" "$command" --help 2>/dev/null | sed -nE 's/^ +(-., )?(--[a-z_]+).*/\2/p')
  elif ((COMP_CWORD == 1)); then
    choices="serve $("$1" --help | sed -nE 's/^  tbserve ([a-z]+) .*/\1/p')"
  fi
  mapfile -t COMPREPLY < <(compgen -W "${choices:-}" -- "$word")
}
complete -o default -F _tbserve tbserve
