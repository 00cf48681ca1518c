# Asks for the next number, and after 1 for a second pass.
read -r number <"$1"
echo "$number"
read -r reply
test "$reply" = $((number + 1)) || exit 43
test "$number" != 1 || echo 2 >"$3/nextpass.in"
exit 42
