// Package server is O2ATH's resident task server. It pays for one spawn, parks
// a loop on every CPE, and from then on launches kernels through LDM mailboxes.
package server

import (
	"encoding/binary"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/mem"
)

// A mailbox holds what the chip's does, a function and an argument: here the
// function is a command, and the argument the number of groups.
const (
	mailboxBytes = 16
	runTask      = 1
	stop         = 2
)

// Server launches kernels for one MPE.
type Server struct {
	mpe               *athread.MPE
	host              *cores.MPE // the same core
	mailbox           mem.Span
	request, progress cores.Reply
	groups            int // of the current round
	// served counts the rounds that each group has finished, the start among them.
	served []int
	task   func(*athread.CPE)
}

// New returns a server. The first Launch starts it.
func New(mpe *athread.MPE) *Server {
	host := (*cores.MPE)(mpe)
	return &Server{
		mpe:      mpe,
		host:     host,
		mailbox:  host.Static("task mailbox", mailboxBytes),
		request:  host.StaticReply(),
		progress: host.StaticReply(),
	}
}

// Launch runs a kernel on the CPEs of the first groups core groups, and waits for it.
func (s *Server) Launch(groups int, kernel func(*athread.CPE)) {
	s.Start(groups, kernel)
	s.Wait()
}

// Repeat is Launch for a Go kernel, which is not simulated again if it does as it has done before.
// Input names all that the caller takes into the launch, besides what the kernel asks for.
func (s *Server) Repeat(input reuse.Key, groups int, kernel func(*athread.CPE)) {
	s.host.Repeat(input, groups, func(c *cores.CPE) { kernel((*athread.CPE)(c)) }, func(run func(*cores.CPE)) {
		s.Launch(groups, func(c *athread.CPE) { run((*cores.CPE)(c)) })
	})
}

// Start is the first half of Launch. The MPE goes on, and must Wait before it starts another.
func (s *Server) Start(groups int, kernel func(*athread.CPE)) {
	s.mpe.Process().HostOnly("launches a kernel", "launch it from the host, after this one")
	if !s.resident() {
		s.mpe.Spawn(groups, kernel)
		return
	}
	if s.served == nil {
		s.park()
	}
	s.task, s.groups = kernel, groups
	s.post(runTask)
	s.host.Fork()
}

// Wait is the second half of Launch.
func (s *Server) Wait() {
	if !s.resident() {
		s.mpe.Join()
		return
	}
	s.awaitRound()
	s.host.Joined()
}

// Stop lets the CPEs return. A later Launch starts the server anew.
func (s *Server) Stop() {
	if s.served != nil {
		s.groups = s.mpe.Groups()
		s.post(stop)
		s.host.Fork()
		s.mpe.Join()
		s.host.Tally() // the loop itself was no kernel
		s.host.Reset(s.request)
		s.host.Reset(s.progress)
		s.served = nil
	}
}

// resident reports whether the chip can have a server at all. The mailboxes
// are filled by RMA, so without it every launch is a fresh spawn.
func (s *Server) resident() bool { return s.mpe.Process().Machine.Config.Chip.RMA.Present }

// park makes the only real spawn, and waits until every CPE is listening.
func (s *Server) park() {
	s.groups, s.served = s.mpe.Groups(), make([]int, s.mpe.Groups())
	s.mpe.Spawn(s.groups, s.serve)
	s.awaitRound()
	s.host.Joined()
}

func (s *Server) post(command uint64) {
	message := binary.NativeEndian.AppendUint64(nil, command)
	message = binary.NativeEndian.AppendUint64(message, uint64(s.groups))
	s.host.Post(s.groups, s.mailbox, message, s.request)
}

func (s *Server) awaitRound() {
	for g := range s.groups {
		s.served[g]++
	}
	s.host.Watch(s.progress, s.served[:s.groups])
}

// serve is the loop on every CPE.
func (s *Server) serve(cpe *athread.CPE) {
	c := (*cores.CPE)(cpe)
	site := gofront.Caller(c)
	c.Reside()
	for requests := 0; ; {
		c.SyncClosing(0, c.Started())
		if c.ID() == 0 {
			c.Publish(s.progress)
		}
		gofront.Of(c).Pin(site)
		requests = s.relay(cpe, requests)
		gofront.Of(c).Pin(0)
		message := c.Peek(s.mailbox)
		if binary.NativeEndian.Uint64(message) == stop {
			return
		}
		c.Overhead(c.Sim().Runtime().CommandInstructions)
		c.Call(int(binary.NativeEndian.Uint64(message[8:])), func() { s.task(cpe) })
	}
}

// relay waits for the next message and passes it on: CPE 0 down column 0, and
// the head of each row along its row. It returns the new count of the request word.
func (s *Server) relay(c *athread.CPE, requests int) int {
	requests++
	(*cores.CPE)(c).Park(s.request, requests)
	request := athread.Reply(s.request)
	forward := func(scope athread.Scope) {
		c.RMABroadcast(scope, s.mailbox, s.mailbox, request, request)
		requests += 2 // the sender hears of its own broadcast at both ends
	}
	if c.ID() == 0 {
		forward(athread.Column)
	}
	if c.Column() == 0 {
		forward(athread.Row)
		c.Wait(request, requests)
	}
	return requests
}
