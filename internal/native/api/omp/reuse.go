package omp

import (
	"strings"

	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/internal/native/exec/process"
)

// repeatable lists the requests that a launch may make and still be reused; see process.AllowRepeats.
const repeatable = `teams teams.next parallel barrier flush single broadcast critical.enter critical.leave
	loop loop.next section.next ordered.enter ordered.leave coreid copied
	get_thread_num get_num_threads get_max_threads get_thread_limit get_num_procs get_team_num get_num_teams
	get_level get_active_level in_parallel get_ancestor_thread_num get_team_size get_device_num
	is_initial_device get_default_allocator get_cpe_num`

func allowRepeats(p *process.Process) {
	for name := range strings.FieldsSeq(repeatable) {
		p.AllowRepeats("omp." + name)
	}
}

// launchInput is all that the runtime takes into a launch, besides what its threads ask for.
type launchInput struct {
	*region
	controls
	function, argument      uint64
	device, processors      int
	teams, teamsThreadLimit int
	inLeague, offloads      bool
}

// repeat has run make the launch of which t is the initial task, unless its outcome is known.
// More is whatever else run depends on.
func (t *task) repeat(run func(), more ...uint64) {
	l := t.launch
	if l.onHost || t.process.Baseline || t.hasTasks() || l.meanwhile != nil || t.mpeIsShared {
		run()
		return
	}
	input := launchInput{
		l.region, t.controls, l.function, l.argument, l.device, t.processors,
		t.teams, t.teamsThreadLimit, t.inLeague, t.offloads,
	}
	t.process.Launch(reuse.Of(input).Then(reuse.OfWords(more)), run)
}
