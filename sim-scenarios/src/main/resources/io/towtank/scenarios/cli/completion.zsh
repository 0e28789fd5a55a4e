if ! type compdef >/dev/null; then autoload -U compinit && compinit; fi
autoload -U +X bashcompinit && bashcompinit

function _towtank() {
  local command= offers found=1
  if ((CURRENT > 2)); then command=$words[2]; fi
  offers=$(_towtank_offers "$command" "$words[CURRENT-1]" "$words[CURRENT]")
  if [[ $offers != files ]]; then _bash_complete -F _complete_towtank && found=0; fi
  if [[ $offers != words ]]; then _files && found=0; fi
  return found
}

compdef _towtank towtank
