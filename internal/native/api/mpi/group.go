package mpi

import (
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/swrun/swrun/internal/model/network"
	"github.com/swrun/swrun/internal/native/exec/process"
)

// group is a communicator.
type group struct {
	// id is the same on all its ranks.
	id uint64
	// members and peers are ranks in the world. They differ only between two groups.
	members, peers []int
	everyone       []int // of both groups, in the same order on all
	own            int   // this rank's place among the members
	tree           network.Tree
	collectives    int64

	deaths       []death // of its ranks, in order of time
	acknowledged int     // how many of those
	agreements   int64
	revokedHere  bool
}

func hash(values ...any) uint64 {
	h := fnv.New64a()
	fmt.Fprint(h, values...)
	return h.Sum64()
}

func ranksAt(addr, n uint64) (ranks []int) {
	for _, rank := range array[int32](addr, n) {
		ranks = append(ranks, int(rank))
	}
	return ranks
}

// newGroup needs no agreement on the id: ranks make the groups that they share in the same order.
func (r *Rank) newGroup(_ *process.Fiber, a *process.Args) uint64 {
	members, remote, fresh := ranksAt(a[0], a[1]), ranksAt(a[2], a[3]), a[4] != 0
	g := &group{
		id: hash(members), members: members, peers: members, everyone: members, own: slices.Index(members, r.Rank),
	}
	if remote != nil {
		g.id, g.peers = g.id+hash(remote), remote
		g.everyone = slices.Sorted(slices.Values(slices.Concat(members, remote)))
	}
	if fresh {
		r.generation[g.id]++
		g.id += r.generation[g.id]
	} else if known := slices.IndexFunc(r.groups, func(other *group) bool { return other.id == g.id }); known >= 0 {
		return uint64(known)
	}
	for _, d := range r.deaths {
		if slices.Contains(g.everyone, d.rank) {
			g.deaths = append(g.deaths, d)
		}
	}
	g.tree = r.network.TreeOf(members)
	r.groups = append(r.groups, g)
	return uint64(len(r.groups) - 1)
}
