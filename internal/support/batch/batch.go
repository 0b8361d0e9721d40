// Package batch does numbered pieces of work, a few at a time. Package workload
// imports it, so it uses no module that a user's go.mod would have to add.
package batch

import (
	"context"
	"sync"
	"sync/atomic"
)

// Run calls do for 0 to n-1, starting them in order and none after ctx has ended.
// After each it tells progress the fraction that is done.
func Run(ctx context.Context, n, atOnce int, progress func(done float64), do func(i int)) {
	var started, done atomic.Int64
	var workers sync.WaitGroup
	for range min(n, max(atOnce, 1)) {
		workers.Go(func() {
			for ctx.Err() == nil {
				i := int(started.Add(1)) - 1
				if i >= n {
					return
				}
				do(i)
				progress(float64(done.Add(1)) / float64(n))
			}
		})
	}
	workers.Wait()
}
