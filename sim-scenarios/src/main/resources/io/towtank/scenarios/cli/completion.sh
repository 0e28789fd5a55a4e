# Given the command, the word before the cursor's and the cursor's: says "files", "words" or "both".
function _towtank_offers() {
  case $2 in
    @FILE_OPTIONS@) echo files; return ;;
    @VALUE_OPTIONS@) echo words; return ;;
  esac
  case $3 in
    -*) echo words; return ;;
  esac
  case $1 in
    @FILE_COMMANDS@) echo both ;;
    *) echo words ;;
  esac
}

