package learn

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/swrun/swrun"
)

const module = "github.com/swrun/swrun"

// library is the copy of swrun that Go lessons build against, and its folder in
// the course. That is named for the contents, so two releases never mix.
var library = sync.OnceValues(func() (string, files) {
	source := files{}
	source.addSources(swrun.API())
	source.addSources(swrun.Library())
	sum := sha256.New()
	for _, name := range source.names() {
		sum.Write(source[name])
	}
	return path.Join(".swrun", fmt.Sprintf("library-%x", sum.Sum(nil)[:4])), source
})

// addSources leaves out the tests.
func (f files) addSources(from fs.FS) {
	err := fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(name, "_test.go") &&
			!strings.Contains(name, "/testdata/") {
			f[name], err = fs.ReadFile(from, name)
		}
		return err
	})
	if err != nil {
		panic(err)
	}
}

// moduleFiles make a Go module of a folder, from which the course's own is at root. It has swrun's requirements,
// of which the go command downloads only those that a build uses.
func moduleFiles(root string) files {
	dir, source := library()
	_, requirements, _ := bytes.Cut(source["go.mod"], []byte("\n"))
	const form = "module lessons\n%s\nrequire %[2]s v0.0.0\n\nreplace %[2]s => %s/%s\n"
	return files{"go.mod": fmt.Appendf(nil, form, requirements, module, root, dir), "go.sum": source["go.sum"]}
}
