//go:build linux && (amd64 || arm64)

package private

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const maxLinks = 40

type step struct {
	name string
	node *node
}

// place is the way from the root to an entry, whose node is nil if it is missing.
type place []step

func (p place) node() *node { return p[len(p)-1].node }

func (p place) String() string {
	names := []string{"/"}
	for _, s := range p {
		names = append(names, s.name)
	}
	return filepath.Join(names...)
}

// mayChangeEntry says whether the real folder would let the entry be added or removed.
func (p place) mayChangeEntry() error {
	if len(p) == 1 {
		return unix.EBUSY
	}
	return unix.Access(p[len(p)-2].node.backing, unix.W_OK|unix.X_OK)
}

// find follows an absolute path as the kernel would for the given thread, but through the tree.
func (t *tree) find(path string, follow bool, thread int) (place, error) {
	p := place{{node: &t.root}}
	names, links := strings.Split(path, "/"), 0
	for len(names) > 0 {
		name := names[0]
		names = names[1:]
		switch folder := p.node(); {
		case name == "":
			continue
		case folder == nil:
			return nil, unix.ENOENT
		case !folder.mode().IsDir():
			return nil, unix.ENOTDIR
		case name == ".":
			continue
		case name == "..":
			p = p[:max(1, len(p)-1)]
			continue
		case folder.backing == "/proc" && (name == "self" || name == "thread-self"):
			name = strconv.Itoa(thread)
		}
		p = append(p, step{name, p.node().child(name)})
		target := t.linkTarget(p.node())
		if target == "" || len(names) == 0 && !follow {
			continue
		}
		links++
		if links > maxLinks {
			return nil, unix.ELOOP
		}
		p = p[:len(p)-1]
		if filepath.IsAbs(target) {
			p = p[:1]
		}
		names = append(strings.Split(target, "/"), names...)
	}
	return p, nil
}

// linkTarget returns where a symbolic link leads, or "" if n is none to follow.
func (t *tree) linkTarget(n *node) string {
	if n == nil || n.mode()&fs.ModeSymlink == 0 {
		return ""
	}
	target, _ := os.Readlink(n.backing)
	if !strings.HasPrefix(n.backing, "/proc/") || !strings.Contains(n.backing[len("/proc/"):], "/") {
		return target
	}
	// An open file. Pipes and deleted files have no path to go on with, and /dev/null may stand for a pipe.
	if _, err := os.Lstat(target); err != nil || !filepath.IsAbs(target) || target == os.DevNull {
		return ""
	}
	return t.seenAs(target)
}
