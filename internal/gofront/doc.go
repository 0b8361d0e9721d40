// Package gofront meters Go kernels. It prices each marker of package mem from
// the workload's source, charges a simulated core for it, and books it to the
// user's call stack. It also has all that runtimes need of a kernel's core.
package gofront
