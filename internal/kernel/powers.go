package kernel

//go:generate go run -C gen ./powers -out ../powers_amd64.s -stubs ../powers_stubs_amd64.go -pkg kernel
//go:generate go run -C gen ./powersneon -out ../powers_arm64.s -stubs ../powers_stubs_arm64.go

// PowerSums are weighted sums over points in three dimensions, about an origin.
type PowerSums struct {
	First, Second, Third [3]float64
	// Cross holds the products of each coordinate with the next: xy, yz, zx.
	Cross [3]float64
	// Weight is the sum of the weights.
	Weight float64
}

// SumPowers sums over three planes of one length. With nil weights, each point weighs 1.
func SumPowers(planes [3][]float32, weights []uint8, origin [3]float64) (sums PowerSums) {
	done := 0
	if weights == nil {
		done = sumPowers(&sums, planes, origin)
	}
	for i := done; i < len(planes[0]); i++ {
		weight := 1.0
		if weights != nil {
			weight = float64(weights[i])
		}
		x, y, z := float64(planes[0][i])-origin[0], float64(planes[1][i])-origin[1], float64(planes[2][i])-origin[2]
		sums.add(0, weight*x, x, y)
		sums.add(1, weight*y, y, z)
		sums.add(2, weight*z, z, x)
		sums.Weight += weight
	}
	return sums
}

func (s *PowerSums) add(c int, weighted, value, next float64) {
	s.First[c] += weighted
	s.Second[c] += weighted * value
	s.Third[c] += weighted * value * value
	s.Cross[c] += weighted * next
}
