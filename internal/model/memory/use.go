package memory

import "sync/atomic"

// Use is how kernels have used an array. Its watcher clears what it likes.
type Use struct{ Touched, Written, EverWritten atomic.Bool }

// Note marks a use, unless u is nil.
func (u *Use) Note(write bool) {
	if u != nil {
		u.note(write)
	}
}

func (u *Use) note(write bool) {
	if write && !u.Written.Load() {
		u.Written.Store(true)
		u.EverWritten.Store(true)
	}
	if !u.Touched.Load() {
		u.Touched.Store(true)
	}
}
