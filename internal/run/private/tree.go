//go:build linux && (amd64 || arm64)

package private

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// node is a file or folder as the command sees it. Only those that it has
// changed, and the folders above them, are kept in the tree.
type node struct {
	// backing is where it really is. Renaming leaves that alone, so it costs no copy.
	backing string
	// owned says that backing is ours to change. All of an owned folder's entries are in children.
	owned bool
	// children overrides a folder's real entries; nil hides one.
	children map[string]*node
	// listing is the folder's stand-in, once it has been opened. It is kept up to date.
	listing string
}

// tree is the command's view of the file system.
type tree struct {
	root  node
	store string // the folder of the private copies
	made  int
	moved bool // a real folder has been renamed
	// folders maps the stand-ins that the command may hold open to the folders that they stand for.
	folders map[string]*node
	seen    map[string]string // what seenAs has found since the last rename
	// reserved has the entries that a call is creating, by path. Calls that race for one must get the same file.
	reserved map[string]*node
}

func newTree(store string) *tree {
	return &tree{
		root: node{backing: "/"}, store: store,
		folders: map[string]*node{}, seen: map[string]string{}, reserved: map[string]*node{},
	}
}

// fresh returns an unused path in the store.
func (t *tree) fresh() string {
	t.made++
	return filepath.Join(t.store, strconv.Itoa(t.made))
}

// child returns a folder's entry, or nil.
func (n *node) child(name string) *node {
	if child, changed := n.children[name]; changed || n.owned {
		return child
	}
	path := filepath.Join(n.backing, name)
	if _, err := os.Lstat(path); err != nil {
		return nil
	}
	return &node{backing: path}
}

func (n *node) mode() fs.FileMode {
	info, err := os.Lstat(n.backing)
	if err != nil {
		return fs.ModeIrregular
	}
	return info.Mode()
}

// entries lists a folder: each name with its kind.
func (n *node) entries() map[string]fs.FileMode {
	all := map[string]fs.FileMode{}
	if !n.owned {
		listed, _ := os.ReadDir(n.backing)
		for _, entry := range listed {
			all[entry.Name()] = entry.Type()
		}
	}
	for name, child := range n.children {
		delete(all, name)
		if child != nil {
			all[name] = child.mode().Type()
		}
	}
	return all
}

// set changes the entry at p, and keeps the folders above it in the tree.
func (p place) set(n *node) {
	folder := p[0].node
	for i, s := range p[1:] {
		if folder.children == nil {
			folder.children = map[string]*node{}
		}
		if i == len(p)-2 {
			folder.children[s.name] = n
			folder.relist(s.name, n)
		} else if folder.children[s.name] == nil {
			folder.children[s.name] = s.node
		}
		folder = folder.children[s.name]
	}
}

// create reserves a private path for the missing entry at p. The entry exists
// once the returned function is called.
func (t *tree) create(p place) (path string, made func(), err error) {
	if err := p.mayChangeEntry(); err != nil {
		return "", nil, err
	}
	if t.reserved[p.String()] == nil {
		t.reserved[p.String()] = &node{backing: t.fresh(), owned: true}
	}
	n := t.reserved[p.String()]
	return n.backing, func() { t.enter(p, n) }, nil
}

// enter puts a reserved entry in the tree, unless another call has done that.
func (t *tree) enter(p place, n *node) {
	if t.reserved[p.String()] != n {
		return
	}
	delete(t.reserved, p.String())
	if n.mode().IsDir() {
		t.folders[n.backing] = n
	}
	p.set(n)
}

// own returns the path of a private copy of the file at p, made now if need be.
func (t *tree) own(p place, contents bool) (string, error) {
	n := p.node()
	if n.owned {
		return n.backing, nil
	}
	info, err := os.Lstat(n.backing)
	if err != nil {
		return "", err
	}
	path := t.fresh()
	if !info.Mode().IsRegular() {
		// Only its mode, owner or times are to change, which is let fall on a dummy.
		return path, os.WriteFile(path, nil, 0o600)
	}
	if err := copyFile(path, n.backing, info, contents); err != nil {
		return "", err
	}
	p.set(&node{backing: path, owned: true})
	return path, nil
}

func copyFile(to, from string, info fs.FileInfo, contents bool) (err error) {
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	defer func() {
		err = errors.Join(err, out.Chmod(info.Mode().Perm()), out.Close(),
			os.Chtimes(to, info.ModTime(), info.ModTime()))
	}()
	if !contents {
		return nil
	}
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	_, err = io.Copy(out, in)
	return err
}

// standIn returns a real folder that lists as the changed folder at p does. Its
// entries are empty: only their names and kinds are ever read.
func (t *tree) standIn(p place) (string, error) {
	n := p.node()
	if n.listing != "" {
		return n.listing, nil
	}
	path := t.fresh()
	t.folders[path] = n
	err := os.Mkdir(path, 0o700)
	for name, kind := range n.entries() {
		err = errors.Join(err, makeEmpty(filepath.Join(path, name), kind))
	}
	if err == nil {
		n.listing = path
	}
	return path, err
}

// relist brings one entry of a folder's stand-in up to date, or else drops the stand-in.
func (n *node) relist(name string, child *node) {
	if n.listing == "" {
		return
	}
	entry := filepath.Join(n.listing, name)
	err := os.RemoveAll(entry)
	if err == nil && child != nil {
		err = makeEmpty(entry, child.mode())
	}
	if err != nil {
		n.listing = ""
	}
}

func makeEmpty(path string, kind fs.FileMode) error {
	switch {
	case kind.IsDir():
		return os.Mkdir(path, 0o700)
	case kind&fs.ModeSymlink != 0:
		return os.Symlink(filepath.Base(path), path)
	}
	return unix.Mknod(path, unix.S_IFREG|0o600, 0)
}

// seenAs returns the path at which the command sees what really lies at path.
func (t *tree) seenAs(path string) string {
	if !t.moved && !t.stores(path) {
		return path
	}
	if seen, known := t.seen[path]; known {
		return seen
	}
	seen, matched := path, -1
	var search func(n *node, at string)
	search = func(n *node, at string) {
		if n == t.folders[path] {
			seen, matched = at, len(path)
		} else if rest, ok := strings.CutPrefix(path+"/", n.backing+"/"); ok && len(n.backing) > matched {
			seen, matched = filepath.Join(at, rest), len(n.backing)
		}
		for name, child := range n.children {
			if child != nil {
				search(child, filepath.Join(at, name))
			}
		}
	}
	search(&t.root, "/")
	t.seen[path] = seen
	return seen
}

func (t *tree) stores(path string) bool { return strings.HasPrefix(path, t.store+"/") }
