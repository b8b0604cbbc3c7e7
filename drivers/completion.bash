# shellcheck shell=bash
# Completes commands and options from the program's own help, and otherwise file names.
_ergodic() {
  local word=${COMP_WORDS[COMP_CWORD]} choices
  if ((COMP_CWORD == 1)); then
    choices="$("$1" --help | sed -n 's/^  \([a-z]*\) .*/\1/p') --help --version"
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(--[a-z-]*\).*/\1/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "${choices-}" -- "$word")
}
complete -o default -F _ergodic ergodic
