package cli_test

import (
	"embed"

	"github.com/swrun/swrun/cli"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

//go:embed *.go
var source embed.FS

// With this as its main function, "go run . --cpes 16" prints a program's speedup report.
func ExampleMain() {
	cli.Main(workload.Workload{Name: "count", Source: source, Run: func(h *workload.Host) error {
		a := mem.New[float64](h, "a", 4096)
		h.Result(a)
		h.Target("fill", func(t *gomp.Thread) {
			t.For(0, a.Len(), func(i int) { a.Set(t, i, float64(i)) })
		})
		return nil
	}})
}
