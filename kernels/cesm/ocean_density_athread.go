package cesm

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/mem"
)

// densityTile holds a few blocks of columns.
type densityTile struct {
	tiling
	sea                       *ocean
	pressure, temp, salt, out *mem.Array[float64]
	wet                       *mem.Array[int32]
}

// openLayers is the values of a block that can lie above water: all but the lowest layer.
const openLayers = blockVolume - blockWidth

func (o *ocean) findDiffusivityByHand(c *athread.CPE) {
	pressure := athread.Local[float64](c, "layer pressure", layers)
	c.Get(pressure.Span(0, layers), o.layerPressure.Span(0, layers))
	cut := fitTiles(c, o.blocks, 0, 3*blockVolume)
	buffer := func() tileBuffer {
		return &densityTile{
			tiling:   cut,
			sea:      o,
			pressure: pressure,
			temp:     athread.Local[float64](c, "temperature", cut.size*blockVolume),
			salt:     athread.Local[float64](c, "salinity", cut.size*blockVolume),
			out:      athread.Local[float64](c, "diffusivity", cut.size*openLayers),
			wet:      athread.Local[int32](c, "wet layers", cut.size*blockWidth),
		}
	}
	doubleBuffer(c, cut.tiles(), [2]tileBuffer{buffer(), buffer()})
}

func (b *densityTile) fetch(c *athread.CPE, q *dmaQueue, tile int) {
	first, count := b.extent(tile)
	q.get(c, b.temp.Span(0, count*blockVolume), b.sea.temperature.Span(first*blockVolume, count*blockVolume))
	q.get(c, b.salt.Span(0, count*blockVolume), b.sea.salinity.Span(first*blockVolume, count*blockVolume))
	q.get(c, b.wet.Span(0, count*blockWidth), b.sea.wetLayers.Span(first*blockWidth, count*blockWidth))
}

func (b *densityTile) compute(c *athread.CPE, tile int) {
	_, count := b.extent(tile)
	for block := range count {
		for k := range layers - 1 {
			pressure := b.pressure.Get(c, k)
			l := c.Loop(blockWidth)
			water, wet := lendLayers(l, b.temp, b.salt, block*blockVolume+k*blockWidth), b.wet.Read(l, block*blockWidth)
			out := b.out.Write(l, block*openLayers+k*blockWidth)
			for i := range l.SIMD() {
				out[i] = water.diffusivity(i, pressure, k+1 < int(wet[i]))
			}
		}
	}
}

func (b *densityTile) store(c *athread.CPE, q *dmaQueue, tile int) {
	first, count := b.extent(tile)
	q.put(c, b.sea.diffusivity.Blocks(first*blockVolume, count, openLayers, blockVolume),
		b.out.Span(0, count*openLayers))
}
