package profile

import (
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/cg"
)

const (
	// mostNodes is the size at which a tree stops learning callers: a new stack then keeps only its line.
	mostNodes = 50_000
	// deepest is the most frames in a stack.
	deepest = 64
)

// Node is a call stack, and what has been spent with exactly that stack.
type Node struct {
	cg.Counters

	frame    record.Frame
	parent   *Node
	depth    int
	children map[record.Frame]*Node
	callees  map[*Function]*activation
	tree     *tree
	kept     cg.Counters
}

type tree struct {
	nodes []*Node // the root first
}

func newTree() *Node {
	root := &Node{tree: &tree{}}
	root.tree.nodes = []*Node{root}
	return root
}

// Frame is the innermost of the stack. At a root it is empty.
func (n *Node) Frame() record.Frame { return n.frame }

// Parent is the stack less its innermost frame, or nil at a root.
func (n *Node) Parent() *Node { return n.parent }

// Arrive counts, for an audit, an arrival at each loop that n stands in and from does not.
func (n *Node) Arrive(from *Node) {
	for ; n != nil; n = n.parent {
		for from != nil && from.depth > n.depth {
			from = from.parent
		}
		if from == n {
			return
		}
		if n.frame.Loop != 0 {
			n.AuditStats().Arrivals++
		}
	}
}

// Below returns the stack that those further frames make, the outermost first.
// A recursion is folded into its first call from the same line.
func (n *Node) Below(frames []record.Frame) *Node {
	for _, frame := range frames {
		n = n.child(frame)
	}
	return n
}

func (n *Node) child(frame record.Frame) *Node {
	if child := n.children[frame]; child != nil {
		return child
	}
	for caller := n; caller.parent != nil; caller = caller.parent {
		if caller.frame == frame {
			return caller
		}
	}
	if n.parent != nil && (n.tree.full() || n.depth == deepest) {
		return n.tree.nodes[0].child(frame)
	}
	child := &Node{frame: frame, parent: n, depth: n.depth + 1, tree: n.tree}
	if n.children == nil {
		n.children = map[record.Frame]*Node{}
	}
	n.children[frame], n.tree.nodes = child, append(n.tree.nodes, child)
	return child
}

func (t *tree) full() bool { return len(t.nodes) >= mostNodes }

// each visits a tree's nodes, every one after its parent.
func (n *Node) each(visit func(*Node)) {
	for _, node := range n.tree.nodes {
		visit(node)
	}
}

// frames is the node's stack, the innermost first.
func (n *Node) frames() (frames []record.Frame) {
	for ; n.parent != nil; n = n.parent {
		frames = append(frames, n.frame)
	}
	return frames
}

// absorb adds the costs of another tree to that of n, leaving out its loops.
func (n *Node) absorb(other *Node) {
	twins := map[*Node]*Node{other: n}
	other.each(func(from *Node) {
		if from.parent != nil {
			twins[from] = twins[from.parent]
			if from.frame.Loop == 0 {
				twins[from] = twins[from].child(from.frame)
			}
		}
		to := twins[from]
		to.Add(from.Usage, cg.Usage{})
		to.Loops, to.Trips = to.Loops+from.Loops, to.Trips+from.Trips
	})
}
