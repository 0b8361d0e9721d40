package cesm

const root5 = 2.2360679774997896964091736687312762

// derivative is the matrix that turns a cubic's values at the Gauss-Lobatto points into its slopes there.
type derivative [np][np]float64

var (
	strong = derivative{
		{-3, 5 * (root5 + 1) / 4, -5 * (root5 - 1) / 4, 0.5},
		{-(root5 + 1) / 4, 0, root5 / 2, -(root5 - 1) / 4},
		{(root5 - 1) / 4, -root5 / 2, 0, (root5 + 1) / 4},
		{-0.5, 5 * (root5 - 1) / 4, -5 * (root5 + 1) / 4, 3},
	}
	// weak is strong integrated by parts, less the boundary terms, which cancel
	// between elements. Only the two ends of the diagonal differ.
	weak = derivative{
		{3, 5 * (root5 + 1) / 4, -5 * (root5 - 1) / 4, 0.5},
		{-(root5 + 1) / 4, 0, root5 / 2, -(root5 - 1) / 4},
		{(root5 - 1) / 4, -root5 / 2, 0, (root5 + 1) / 4},
		{-0.5, 5 * (root5 - 1) / 4, -5 * (root5 + 1) / 4, -3},
	}
)

// alongXi is the slope of f along the element's row j, at its point i.
func (d *derivative) alongXi(f *plane, i, j int) float64 {
	return d[i][0]*f[j*np] + d[i][1]*f[j*np+1] + d[i][2]*f[j*np+2] + d[i][3]*f[j*np+3]
}

// alongEta is the slope of f along the element's column i, at its point j.
func (d *derivative) alongEta(f *plane, i, j int) float64 {
	return d[j][0]*f[i] + d[j][1]*f[np+i] + d[j][2]*f[2*np+i] + d[j][3]*f[3*np+i]
}

// metric says how an element's own coordinates, xi and eta, lie on the Earth.
type metric struct {
	xiEast, xiNorth       *plane // the gradient of xi
	etaEast, etaNorth     *plane
	jacobian, perJacobian *plane
	area                  *plane // that each point stands for in this element
	coriolis              *plane
}

const (
	metricSize = 8 * points
	areaPlane  = 6
)

func metricIn(p planes) metric {
	return metric{p.at(0), p.at(1), p.at(2), p.at(3), p.at(4), p.at(5), p.at(areaPlane), p.at(7)}
}

func (g *metric) gradient(d *derivative, f *plane) (east, north plane) {
	for j := range np {
		for i := range np {
			p, xi, eta := j*np+i, d.alongXi(f, i, j), d.alongEta(f, i, j)
			east[p] = xi*g.xiEast[p] + eta*g.etaEast[p]
			north[p] = xi*g.xiNorth[p] + eta*g.etaNorth[p]
		}
	}
	return east, north
}

func (g *metric) divergence(d *derivative, east, north *plane) (div plane) {
	var acrossXi, acrossEta plane
	for p := range points {
		acrossXi[p] = g.jacobian[p] * (east[p]*g.xiEast[p] + north[p]*g.xiNorth[p])
		acrossEta[p] = g.jacobian[p] * (east[p]*g.etaEast[p] + north[p]*g.etaNorth[p])
	}
	for j := range np {
		for i := range np {
			div[j*np+i] = g.perJacobian[j*np+i] * (d.alongXi(&acrossXi, i, j) + d.alongEta(&acrossEta, i, j))
		}
	}
	return div
}

// curl is the divergence of the vector turned a quarter to the right.
func (g *metric) curl(east, north *plane) plane {
	var west plane
	for p := range points {
		west[p] = -east[p]
	}
	return g.divergence(&strong, north, &west)
}

// product multiplies two planes point by point.
func product(a, b *plane) (ab plane) {
	for p := range points {
		ab[p] = a[p] * b[p]
	}
	return ab
}
