package gofront

import (
	"context"
	"io/fs"
	"sync"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/gofront/gocost"
	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

// Process is a Go program on a simulated machine. Workloads get one from their
// host; only a runtime, such as package athread, has to make it.
type Process struct {
	Machine *cg.Machine
	// Profile learns which lines the cores spend their time on.
	Profile *profile.Profile
	// Kept holds the outcomes of launches and stretches. Set it before Run to have Go kernels reused.
	Kept *reuse.Store

	program *gocost.Program
	tables  map[*cg.Group]*priceTable
	cpes    map[*cg.Group][]*Core
	// period counts the calls of ForgetSamples.
	period    uint32
	stretches stretches
	// following says that kernels run ahead of the model.
	following bool
	// metering counts the regions and launches under way, in which Host is out of bounds.
	metering int

	mutex   sync.Mutex
	refusal error
}

// Cached returns the same source in a form that is analysed only once, however many processes use it.
func Cached(source fs.FS) fs.FS {
	if _, already := source.(*cached); already {
		return source
	}
	return &cached{source, sync.OnceValues(func() (*gocost.Program, error) { return gocost.Load(source) })}
}

type cached struct {
	source fs.FS
	load   func() (*gocost.Program, error)
}

func (c *cached) Open(name string) (fs.File, error) {
	if c.source == nil {
		return nil, fs.ErrNotExist
	}
	return c.source.Open(name)
}

// NewProcess builds a machine for the kernels in source. It refuses source
// whose cost it cannot derive. Another front end may bring its own config.Source.
func NewProcess(config cg.Config, source fs.FS) (*Process, error) {
	program, err := Cached(source).(*cached).load()
	if err != nil {
		return nil, err
	}
	if config.Source == nil {
		config.Source = goSource{program}
	}
	machine, err := cg.New(config)
	if err != nil {
		return nil, err
	}
	return &Process{
		Machine: machine, Profile: profile.Watch(machine), program: program, tables: map[*cg.Group]*priceTable{},
		cpes: map[*cg.Group][]*Core{},
	}, nil
}

// Run attaches mpe and runs main there. Mistakes of the program's are in Machine.Findings;
// an error means that ctx ended, or that a kernel could not be priced.
func (p *Process) Run(ctx context.Context, mpe Runner, main func()) error {
	err := p.Machine.Run(ctx, func(sim *cg.Core) {
		p.Attach(mpe, sim)
		main()
	})
	for _, cpes := range p.cpes {
		for _, c := range cpes {
			c.fiber.abandon()
		}
	}
	if err != nil {
		return err
	}
	return p.refusal
}

// Attach makes r the Go side of a core.
func (p *Process) Attach(r Runner, sim *cg.Core) {
	c := r.core()
	*c = Core{sim: sim, process: p, prices: p.tables[sim.Group()]}
	if sim.IsMPE() {
		c.prices = &priceTable{}
	} else if c.prices == nil {
		c.prices = &priceTable{}
		p.tables[sim.Group()] = c.prices
	}
	c.traceable, c.fiber.core = memory.LDM, c
	if !sim.IsMPE() {
		c.traceable, p.cpes[sim.Group()] = memory.FarLDM(0), append(p.cpes[sim.Group()], c)
	}
	c.view = p.Profile.View(sim)
	if _, inGo := p.Machine.Config.Source.(goSource); inGo {
		sim.Locate = c.Locate
	}
	c.farOffset = memory.FarLDM(sim.Group().ID*chip.CPEs+max(sim.ID, 0)) - memory.LDM
}

// Enter notes that metered code has begun, and Leave that it is over. They belong to the MPE.
func (p *Process) Enter() { p.metering++ }

// Leave undoes an Enter.
func (p *Process) Leave() { p.metering-- }

// HostOnly stops the run if it is called from a kernel. What completes the message "a kernel ...".
func (p *Process) HostOnly(what, fix string) {
	if p.metering > 0 {
		message := "a kernel " + what + ", which only the host may do"
		panic(check.Problem{Kind: finding.HostOnlyCall, Message: message, Fix: fix})
	}
}

// refuse ends the run because of a mistake in how it was set up, not in the kernel.
func (p *Process) refuse(c *Core, err error) {
	p.mutex.Lock()
	if p.refusal == nil || err.Error() < p.refusal.Error() {
		p.refusal = err
	}
	p.mutex.Unlock()
	c.Sim().Fail(check.Problem{Kind: finding.Crash, Message: err.Error()})
}

// Close lets go of the machine, so that an array which outlives the run keeps nothing else alive.
func (p *Process) Close() {
	p.Machine, p.Profile, p.program, p.tables, p.metering = nil, nil, nil, nil, 0
	p.Kept, p.cpes, p.stretches = nil, nil, stretches{}
}
