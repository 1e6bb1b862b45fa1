package icc

import "math"

const transferPQ, transferHLG = 16, 18

// paperWhite is the brightness, in cd/m², that HDR pictures give to white paper (ITU-R BT.2408).
const paperWhite = 203

// fromHDR returns the conversion from PQ or HLG. Whatever changes a pixel's
// brightness scales its three channels alike, so that its hue stays.
func fromHDR(transfer int, toSRGB matrix) conversion {
	decode := nitsPQ
	if transfer == transferHLG {
		decode = sceneLightHLG
	}
	var lights [256]float64
	for level := range lights {
		lights[level] = decode(float64(level) / 255)
	}
	return func(p Planes) {
		levels := srgbLevels()
		for i := range p.R {
			light := vector{lights[p.R[i]], lights[p.G[i]], lights[p.B[i]]}
			scale := 1.0 / paperWhite
			if transfer == transferHLG {
				scale *= nitsPerSceneLight(light)
			}
			light = toSRGB.apply(light)
			scale *= highlightScale(scale * max(light[0], light[1], light[2]))
			level := func(channel int) uint8 { return levels[int(fullLight*min(max(scale*light[channel], 0), 1)+0.5)] }
			p.R[i], p.G[i], p.B[i] = level(0), level(1), level(2)
		}
	}
}

// nitsPQ is the EOTF of SMPTE ST 2084.
func nitsPQ(v float64) float64 {
	const m1, m2, c1, c2, c3 = 2610.0 / 16384, 2523.0 / 32, 3424.0 / 4096, 2413.0 / 128, 2392.0 / 128
	p := math.Pow(v, 1/m2)
	return 10000 * math.Pow(max(p-c1, 0)/(c2-c3*p), 1/m1)
}

// sceneLightHLG is the inverse OETF of ITU-R BT.2100.
func sceneLightHLG(v float64) float64 {
	const a, b, c = 0.17883277, 0.28466892, 0.55991073
	if v <= 0.5 {
		return v * v / 3
	}
	return (math.Exp((v-c)/a) + b) / 12
}

// nitsPerSceneLight is the OOTF of ITU-R BT.2100, for a display of 1,000 cd/m².
func nitsPerSceneLight(scene vector) float64 {
	const systemGamma = 1.2
	return 1000 * math.Pow(0.2627*scene[0]+0.6780*scene[1]+0.0593*scene[2], systemGamma-1)
}

// highlightScale is the factor that bends light above a knee, so that it never passes 1.
func highlightScale(light float64) float64 {
	const knee = 0.75
	if light <= knee {
		return 1
	}
	return (knee + (1-knee)*math.Tanh((light-knee)/(1-knee))) / light
}
