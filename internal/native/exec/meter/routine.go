package meter

import (
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/pipeline"
	"github.com/swrun/swrun/sim/cg"
)

// routine charges a call of a library routine, after it has returned.
type routine func(c call)

// call is a routine's record.
type call struct {
	*trace
	site   *site
	result uint64
	args   []uint64
	// Of a call that has a record before it too.
	open     *openCall
	hostTime uint64
}

// findRoutine returns the routine for what a compiler might as well have inlined, whose
// time counts as the program's own. For any other it returns a callee, unless that is free.
func findRoutine(name string) (routine, *callee) {
	if r := arrayRoutine(name); r != nil {
		return r, nil
	}
	switch name {
	case "memcpy", "mempcpy", "memmove", "memset":
		return stringRoutine(name), nil
	}
	if service.MatchString(name) {
		return nil, nil
	}
	c := &callee{price: languagePrice(name), symbol: name}
	if c.charge == nil {
		c.price = priceOfAnyIn("libgfortran")
	}
	return nil, c
}

func (t *trace) meterRoutine(s *site, words []uint64) {
	c := call{trace: t, site: s, result: words[0], args: words[1:routineWords]}
	if s.routine != nil {
		s.routine(c)
	} else if s.callee != nil {
		t.charge(s.callee, c)
	}
}

// Copy charges a core for a memcpy that is not in its trace.
func (p *Program) Copy(core *cg.Core, at memory.Site, to, from uint64, bytes int64) {
	c := call{trace: p.traceOf(core), site: &site{arguments: []memory.Site{at, at}}, args: []uint64{to, from}}
	c.beginTurn()
	c.copyBytes(0, 1, bytes)
}

// id is the site of the accesses to what an argument points to.
func (c call) id(arg int) memory.Site {
	if arg < len(c.site.arguments) {
		return c.site.arguments[arg]
	}
	return c.site.id
}

// run charges the streams that have been put together as a library's loop.
func (c call) run(b body, trips int64) {
	c.runStreams(c.price(b, trips), int(trips))
}

// price is what a library's loop is about to be charged, of which it tells an audit.
func (c call) price(b body, trips int64) pipeline.Work {
	work := c.program.cost(b, c.side, &c.core.Pipeline).Trips(int(trips))
	if c.site.quad {
		work.Cycles += float64(work.Flops) * c.quadCycles(quadFMA) / 2
	}
	if c.program.audited && c.side == mpeSide {
		onCPE := c.program.cost(b, cpeSide, c.core.Audit.CPEPipeline())
		c.core.Audit.Reprice(c.core.Counters.AuditStats(), work.Cycles, onCPE.Cycles(int(trips)))
	}
	return work
}

func (p *Program) cost(b body, side int, model *pipeline.Model) *pipeline.Cost {
	cost := &p.bodies[side][b]
	if cost.PerTrip == 0 {
		*cost = b.price(*model)
	}
	return cost
}

// body is the inner loop of some library routine. Those of memcpy and memset
// are taken to use vectors, and the rest to be plain loops over elements.
type body uint8

const (
	copyWords body = iota
	fillWords
	copyElements
	loadElements
	storeElements
	scanElements
	compareElements
	sumElements
	multiplyOne
	multiplyFour // an element of one matrix by four of another, in registers
	bodies
)

func (b body) price(model pipeline.Model) pipeline.Cost {
	type ops = []pipeline.Op
	load, after := pipeline.Op{Kind: pipeline.Load}, func(kind pipeline.Kind, needs ...int) pipeline.Op {
		return pipeline.Op{Kind: kind, Needs: needs}
	}
	fma := after(pipeline.FMA, 0, 1)
	work := [bodies]ops{
		copyWords:       {load, after(pipeline.Store, 0)},
		fillWords:       {after(pipeline.Store)},
		copyElements:    {load, after(pipeline.Store, 0)},
		loadElements:    {load},
		storeElements:   {after(pipeline.Store)},
		scanElements:    {load, after(pipeline.Int, 0), after(pipeline.Branch, 1)},
		compareElements: {load, load, after(pipeline.Int, 0, 1), after(pipeline.Branch, 2)},
		sumElements:     {load, {Kind: pipeline.Add, Needs: []int{0}, Carried: []int{1}}},
		multiplyOne:     {load, load, fma},
		multiplyFour:    {load, load, fma, fma, fma, fma},
	}[b]
	step := len(work)
	block := pipeline.Block{Ops: append(work,
		pipeline.Op{Kind: pipeline.Int, Carried: []int{step}, Uniform: true},
		pipeline.Op{Kind: pipeline.Int, Needs: []int{step}, Uniform: true},
		pipeline.Op{Kind: pipeline.Branch, Needs: []int{step + 1}, Uniform: true},
	)}
	if b == copyWords || b == fillWords {
		return model.PriceSIMD(block)
	}
	return model.Price(block)
}
