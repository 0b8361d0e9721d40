package driver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	unusedLifetime = 30 * 24 * time.Hour
	digestBytes    = 12
	lockRetry      = 50 * time.Millisecond
)

// entry is a folder in the cache.
type entry string

// cacheEntry names the entry of a kind for a key, and marks it as in use.
func (d Driver) cacheEntry(kind, key string) (entry, error) {
	root := cmp.Or(d.Cache, os.Getenv("SWRUN_CACHE"))
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", unusableCache(err)
		}
		root = filepath.Join(user, "swrun")
	}
	dir := filepath.Join(resolve(d.Dir, root), kind, key)
	now := time.Now()
	_ = os.Chtimes(dir, now, now) // fails for a new entry, and in a read-only cache
	return entry(dir), nil
}

func (e entry) path(names ...string) string {
	return filepath.Join(string(e), filepath.Join(names...))
}

// whileLocked runs fill with the entry to itself. The lock ends with the
// process, so a killed build blocks nobody.
func (e entry) whileLocked(ctx context.Context, fill func() error) error {
	if err := os.MkdirAll(string(e), 0o777); err != nil {
		return unusableCache(err)
	}
	lock := flock.New(e.path("lock"))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return unusableCache(err)
	}
	defer lock.Close()
	e.removeUnusedSiblings()
	return fill()
}

// fillOnce runs fill, unless it has succeeded for this entry before.
func (e entry) fillOnce(ctx context.Context, fill func() error) error {
	filled := func() bool {
		_, err := os.Stat(e.path("filled"))
		return err == nil
	}
	if filled() {
		return nil
	}
	return e.whileLocked(ctx, func() error {
		if filled() {
			return nil
		}
		if err := fill(); err != nil {
			return err
		}
		return os.WriteFile(e.path("filled"), nil, 0o666)
	})
}

func (e entry) removeUnusedSiblings() {
	locks, _ := filepath.Glob(filepath.Join(filepath.Dir(string(e)), strings.Repeat("[0-9a-f]", 2*digestBytes), "lock"))
	for _, lock := range locks {
		dir := filepath.Dir(lock)
		if info, err := os.Stat(dir); err == nil && time.Since(info.ModTime()) > unusedLifetime {
			_ = os.RemoveAll(dir)
		}
	}
}

func unusableCache(err error) error {
	return fmt.Errorf("cannot use the build cache (set SWRUN_CACHE to a writable folder): %w", err)
}

// digest is a short name for its parts.
func digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:digestBytes])
}
