package cesm

import (
	"slices"
	"testing"
	"time"

	"github.com/swrun/swrun/internal/testkit/slowdown"
	"github.com/swrun/swrun/workload"
)

func BenchmarkSlowdown(b *testing.B) {
	for _, style := range []string{"o2ath", "athread"} {
		b.Run(style, func(b *testing.B) {
			slowdown.Benchmark(b, Workload(), workload.Config{Options: map[string]string{"style": style}})
		})
	}
}

// BenchmarkUntimedAgainstBareLoops measures how well an untimed run stands in for
// plain Go, on a kernel whose short loops and light arithmetic show any overhead.
func BenchmarkUntimedAgainstBareLoops(b *testing.B) {
	r, _ := problem(workload.Small)
	untimed, bare := time.Hour, time.Hour
	w := workloadOf(func(h *workload.Host) {
		o := newOcean(launcher{h: h, dt: r.timeStep()}, r.nx, r.ny)
		o.findDiffusivity()
		temp, salt := slices.Clone(o.temperature.Host()), slices.Clone(o.salinity.Host())
		for range 10 {
			untimed = min(untimed, timeOf(o.mixColumns))
			bare = min(bare, timeOf(func() { o.mixBare(temp, salt) }))
		}
		h.Require("both give the same",
			slices.Equal(temp, o.temperature.Host()) && slices.Equal(salt, o.salinity.Host()), "")
	})
	for b.Loop() {
		slowdown.KernelTimes(b, w, workload.Config{Untimed: true})
	}
	b.ReportMetric(float64(untimed)/float64(bare), "untimed/bare")
}

func timeOf(f func()) time.Duration {
	start := time.Now()
	f()
	return time.Since(start)
}

// mixBare is mixColumns with no thread, loop or stream.
func (o *ocean) mixBare(allTemp, allSalt []float64) {
	type row = [blockWidth]float64
	var drag, heatIn, saltIn row
	var follows [layers]row
	thickness := o.layerThickness.Host()
	heating := o.heating.Host()
	salting := o.salting.Host()
	allDiffusivity := o.diffusivity.Host()
	for block := range o.blocks {
		layer := func(field []float64, k int) *row { return (*row)(field[block*blockVolume+k*blockWidth:]) }
		for i := range blockWidth {
			drag[i], heatIn[i], saltIn[i] = 0, o.dt*heating[block*blockWidth+i], o.dt*salting[block*blockWidth+i]
		}
		for k, dz := range thickness {
			perGap := 2 * o.dt / (dz + thickness[min(k+1, layers-1)])
			diffusivity, temp, salt := layer(allDiffusivity, k), layer(allTemp, k), layer(allSalt, k)
			for i := range blockWidth {
				link := diffusivity[i] * perGap
				perPivot := 1 / (dz + drag[i] + link)
				follows[k][i] = link * perPivot
				temp[i], salt[i] = (dz*temp[i]+heatIn[i])*perPivot, (dz*salt[i]+saltIn[i])*perPivot
				drag[i], heatIn[i], saltIn[i] = (dz+drag[i])*follows[k][i], link*temp[i], link*salt[i]
			}
		}
		for k := layers - 2; k >= 0; k-- {
			temp := layer(allTemp, k)
			salt := layer(allSalt, k)
			tempBelow := layer(allTemp, k+1)
			saltBelow := layer(allSalt, k+1)
			for i := range blockWidth {
				temp[i] += follows[k][i] * tempBelow[i]
				salt[i] += follows[k][i] * saltBelow[i]
			}
		}
	}
}
