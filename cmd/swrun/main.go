// Command swrun simulates programs on a Sunway many-core chip, and reports what offloading gains.
package main

import "github.com/swrun/swrun/cli"

func main() {
	cli.App{}.Main()
}
