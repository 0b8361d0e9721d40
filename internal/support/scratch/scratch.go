// Package scratch makes temporary folders that do not outlive this process, however it ends.
package scratch

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"sync"
)

// prefixes holds, for each TMPDIR, how the paths of this process's folders start.
var prefixes struct {
	sync.Mutex
	of map[string]string
}

// Folder makes an empty folder in TMPDIR, and returns its absolute path. The caller removes it.
func Folder(purpose string) (string, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	prefixes.Lock()
	defer prefixes.Unlock()
	if prefixes.of == nil {
		prefixes.of = map[string]string{}
	}
	if prefixes.of[parent] == "" {
		prefixes.of[parent] = "swrun-" + rand.Text()[:10] + "-"
		removeAfterExit(filepath.Join(parent, prefixes.of[parent]))
	}
	return os.MkdirTemp(parent, prefixes.of[parent]+purpose)
}
