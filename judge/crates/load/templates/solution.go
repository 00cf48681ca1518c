package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in, out := bufio.NewReader(os.Stdin), bufio.NewWriter(os.Stdout)
	defer out.Flush()

	var number int64
	fmt.Fscan(in, &number)
	fmt.Fprintln(out, number)
}
