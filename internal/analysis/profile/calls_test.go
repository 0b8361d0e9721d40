package profile

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

// follow passes sites such as "a1>", a line of function a that ends in a call.
// Line 0 is the entry, and "|" moves to another part. It spells the last site's stack.
func follow(script string) string {
	functions, sites := map[byte]*Function{}, map[string]*Site{}
	var calls Calls
	var counters *cg.Counters
	view := &View{Root: newTree()}
	for word := range strings.FieldsSeq(script) {
		if word == "|" {
			view.Root = newTree()
			continue
		}
		if functions[word[0]] == nil {
			functions[word[0]] = &Function{}
		}
		if sites[word] == nil {
			frames := []record.Frame{{Function: word[:2]}}
			sites[word] = new(functions[word[0]].Site(Code{
				Frames: frames, Entry: word[1] == '0', Calls: len(word) > 2, CallFrames: frames,
			}))
		}
		calls.Resume(view)
		counters = calls.Reach(sites[word])
	}
	var names []string
	nodes := view.Root.tree.nodes
	charged := slices.IndexFunc(nodes, func(n *Node) bool { return &n.Counters == counters })
	for _, frame := range slices.Backward(nodes[charged].frames()) {
		names = append(names, frame.Function)
	}
	return strings.Join(names, " ")
}

func TestTheStackFollowsFromTheSites(t *testing.T) {
	for _, c := range []struct{ what, script, want string }{
		{"a call", "a0 a1> b0 b1", "a1 b1"},
		{"a repeated call", "a0 a1> b0 b1 a1> b0 b1 a1> b0 b1", "a1 b1"},
		{"a call of another function", "a0 a1> b0 a1> b0 a1> c0 a1> b0", "a1 b0"},
		{"a second caller", "a0 a1> b0 b1 a2> b0 b1", "a2 b1"},
		{"an exception", "a0> b0> c0> a2", "a2"},
		{"a library's callbacks", "a0> b0 b1 c0", "a0 c0"},
		{"a constructor before main", "c0 c1 a0> b0", "a0 b0"},
		{"recursion", "a0> b0> b0> b0> b1 b1 b2> c0", "a0 b2 c0"},
		{"a return into mutual recursion", "m0> a0> b0> c0> a0> b0 b1 a1 c1", "m0 a0 b0 c1"},
		{"another part", "a0> b0> | c0 b1", "a0 b1"},
	} {
		if got := follow(c.script); got != c.want {
			t.Errorf("%s: got %q, want %q", c.what, got, c.want)
		}
	}
}

func TestAHugeProfileIsFoldedAndLosesNoTime(t *testing.T) {
	m, err := cg.New(cg.Config{CPEs: 1})
	if err != nil {
		t.Fatal(err)
	}
	p := Watch(m)
	part := p.NewPart("many", finding.Position{})
	const stacks = mostNodes + 1000
	for i := range stacks {
		part.mpe.Below([]record.Frame{{Function: fmt.Sprint(i / 100)}, {Line: i % 9000}}).Flops++
	}
	part.mpe.Below([]record.Frame{{Function: "0"}, {Line: 7}}).Compute = engine.Nanoseconds(1)

	profile := p.Record([]*Part{part})
	var sum record.Cost
	for _, s := range profile.Samples {
		records.AddCost(&sum, s.Cost)
	}
	if len(profile.Samples) > 2*mostStacks+1 || sum.Flops != stacks || len(profile.Samples[0].Stack) != 2 {
		t.Errorf("%d samples with %d flops, the first %+v", len(profile.Samples), sum.Flops, profile.Samples[0])
	}
}
