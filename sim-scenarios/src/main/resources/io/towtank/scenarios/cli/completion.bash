function _towtank() {
  local word=${COMP_WORDS[COMP_CWORD]} command= offers file i
  if ((COMP_CWORD > 1)); then command=${COMP_WORDS[1]}; fi
  offers=$(_towtank_offers "$command" "${COMP_WORDS[COMP_CWORD - 1]}" "$word")
  COMPREPLY=()
  if [[ $offers != files ]]; then _complete_towtank; fi
  if [[ $offers == words ]]; then return 0; fi
  # Where no word fits, readline's own completion of files is the better one: it knows of quotes, ~ and variables.
  compopt -o default -o filenames 2>/dev/null
  if ((${#COMPREPLY[@]} > 0)); then
    while IFS= read -r file; do COMPREPLY+=("$file"); done < <(compgen -f -- "$word")
  fi
}

complete -F _towtank towtank
