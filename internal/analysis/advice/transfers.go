package advice

import (
	"fmt"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/model/audit"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/record"
)

// fewestTiles is how many tiles a pipeline is asked to have, since its first and last overlap nothing.
const fewestTiles = 8

func (k *kernel) transfers(shape audit.Shape) (total audit.Transfers) {
	for _, n := range k.nodes {
		total.Add(n.AuditStats().DMA[shape])
	}
	return total
}

// reshape is the remedy of giving the transfers another shape, with no words yet, and the transfers at its line.
func (k *kernel) reshape(limiter record.Limiter, shape audit.Shape) (remedy *record.Remedy, worst audit.Transfers) {
	now, then := k.transfers(audit.AsIssued), k.transfers(shape)
	if now.Count == 0 {
		return nil, worst
	}
	d := k.now
	d.dma *= float64(then.Alone) / float64(now.Alone)
	d.service = max(0, d.service-now.Service.Seconds()/k.groups) + then.Service.Seconds()/k.groups
	d.engine = k.perCluster(then.Engine)
	at := k.hottest(func(n *profile.Node) int64 {
		is, could := n.AuditStats().DMA[audit.AsIssued], n.AuditStats().DMA[shape]
		return int64(is.Service - could.Service + is.Engine - could.Engine)
	})
	for _, n := range k.nodes {
		if placeOf(n.Frame()) == at {
			worst.Add(n.AuditStats().DMA[audit.AsIssued])
		}
	}
	return &record.Remedy{Limiter: limiter, Place: at, PredictedSeconds: k.predict(d)}, worst
}

func (k *kernel) mergeTransfers() *record.Remedy {
	remedy, worst := k.reshape(record.SmallDMA, audit.Merged)
	if worst.Count == 0 {
		return nil
	}
	aligned, _ := k.reshape(record.MisalignedDMA, audit.Aligned)
	if aligned.PredictedSeconds < worthwhile*remedy.PredictedSeconds {
		return nil // the size is not to blame
	}
	remedy.Evidence = fmt.Sprintf("this line moves %.0f pieces of %.0f bytes on average, and each has a fixed cost",
		worst.Pieces, float64(worst.Bytes)/worst.Pieces)
	remedy.Fix = fmt.Sprintf("move about %d KB of contiguous data at a time, starting on %d bytes",
		audit.TileBytes>>10, memory.BlockBytes)
	return remedy
}

func (k *kernel) alignTransfers() *record.Remedy {
	remedy, worst := k.reshape(record.MisalignedDMA, audit.Aligned)
	if worst.Count == 0 {
		return nil
	}
	remedy.Evidence = fmt.Sprintf("this line's pieces of %.0f bytes begin or end inside a block of %d; "+
		"memory moves whole blocks, and must read one to write part of it",
		float64(worst.Bytes)/worst.Pieces, memory.BlockBytes)
	remedy.Fix = fmt.Sprintf("align the array to %d bytes, and pad its rows and tiles to multiples of that",
		memory.BlockBytes)
	return remedy
}

func (k *kernel) overlap() *record.Remedy {
	now, d := k.transfers(audit.AsIssued), k.now
	if d.compute == 0 || now.Count == 0 || d.dma < now.Engine.Seconds()/k.cpes/2 { // most is hidden already
		return nil
	}
	work := d.skew*(d.compute+d.stalls) + d.syncs
	moving := max(d.service, d.engine, d.skew*d.dma/2) // two tiles are under way at once
	tiles := max(fewestTiles, now.Count/k.cpes/float64(k.Calls)/2)
	return &record.Remedy{
		Limiter: record.NoOverlap, Place: k.hottest(func(n *profile.Node) int64 { return int64(n.Transfer) }),
		PredictedSeconds: d.launch + max(d.locked, max(work, moving)+min(work, moving)/tiles),
		Evidence: fmt.Sprintf("the CPEs compute for %.0f%% of the time and wait for transfers for %.0f%%, in turn",
			100*k.Causes.Compute/k.Seconds, 100*k.Causes.Transfer/k.Seconds),
		Fix: fmt.Sprintf("double-buffer, with %d tiles or more for each CPE: "+
			"start the next get before working on a tile, and wait for a put only when its buffer is needed",
			fewestTiles),
	}
}
