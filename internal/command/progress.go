package command

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/internal/run"
)

const (
	quietFor    = time.Second // a shorter run shows no bar
	redrawEvery = 100 * time.Millisecond
	// A compiled program gets a line after firstLineAfter, and then at ever longer gaps.
	firstLineAfter = 5 * time.Second
	longestGap     = time.Minute
	barCells       = 30
)

// progress draws a bar on a terminal, and leaves no trace of it.
type progress struct {
	mu          sync.Mutex
	out         io.Writer // nil if there is no terminal, and once closed
	label       string
	start, next time.Time
	drawn       int // cells to blank
}

func newProgress(out io.Writer, label string) *progress {
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		out = nil
	}
	now := time.Now()
	return &progress{out: out, label: label, start: now, next: now.Add(quietFor)}
}

func (p *progress) show(done float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.out == nil || time.Now().Before(p.next) {
		return
	}
	p.next = time.Now().Add(redrawEvery)
	percent := min(max(int(100*done), 0), 100)
	line := fmt.Sprintf("%.12s [%-*s] %3d%%  host time %v", report.Clean(p.label), barCells,
		strings.Repeat("=", percent*barCells/100), percent, time.Since(p.start).Round(time.Second))
	fmt.Fprintf(p.out, "\r%-*s", p.drawn, line)
	p.drawn = max(p.drawn, len(line))
}

// showReached writes whole lines, because a compiled program may print to the same terminal at any time.
func (p *progress) showReached(r run.Reached) {
	p.mu.Lock()
	defer p.mu.Unlock()
	spent := time.Since(p.start)
	if p.out == nil || spent < firstLineAfter || time.Now().Before(p.next) {
		return
	}
	p.next = time.Now().Add(min(spent, longestGap))
	which := "the run"
	if r.Baseline {
		which = "the baseline"
	}
	fmt.Fprintf(p.out, "swrun: after %v of host time, %s is at %.3g simulated seconds and launch %d\n",
		spent.Round(time.Second), which, r.Seconds, r.Launches)
}

// showUntilDone also takes the bar away at its end, before a main run that may print.
func (p *progress) showUntilDone(done float64) {
	p.show(done)
	if done >= 1 {
		p.close()
	}
}

func (p *progress) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.out != nil && p.drawn > 0 {
		fmt.Fprintf(p.out, "\r%*s\r", p.drawn, "")
	}
	p.out = nil
}
