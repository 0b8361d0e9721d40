//go:build linux && (amd64 || arm64)

package private

import (
	"maps"
	"path/filepath"
	"slices"
)

// eachWritten visits the private copies of files at and below a path, in the order of their names.
func (n *node) eachWritten(path string, visit func(path, private string)) {
	if (n.owned || n.backing != path) && n.mode().IsRegular() { // a renamed file needs no copy
		visit(path, n.backing)
	}
	for _, name := range slices.Sorted(maps.Keys(n.children)) {
		if child := n.children[name]; child != nil {
			child.eachWritten(filepath.Join(path, name), visit)
		}
	}
}
