read -r a b
test "$a" -gt 0 && echo $((a + b))
