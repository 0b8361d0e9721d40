//go:build !unix

package scratch

// removeAfterExit leaves the folders of a killed process to the system's own cleaning.
func removeAfterExit(string) {}
