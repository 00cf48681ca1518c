read -r a b && test "$a" -ge 0 && test "$b" -ge 0
