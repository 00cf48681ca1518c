read -r a b
echo $((a + b + (a > 100)))
