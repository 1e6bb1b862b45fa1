package main

import (
	"bytes"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method/color/internal/subjectnet"
)

const (
	epochs       = 5
	batchSize    = 96
	learningRate = 0.009
	weightDecay  = 0.035
	// restraint keeps a patch's names near those of its color alone, unless the labels say otherwise.
	restraint = 0.001
	// mislabeled is the chance that a label has nothing to do with the photo.
	mislabeled = 0.02
	// finerWeight is how much a finer label counts. It says less about the basic names.
	finerWeight = 0.25
	// jitter is the deviation of the noise that is added to each input.
	jitter = 0.2
)

type (
	weights = subjectnet.Weights
	names   = [colorspace.NameCount]float64
)

// rowsOf lists the rows of each layer.
func rowsOf(w *weights) (layers [4][][]float32) {
	for unit := range subjectnet.Hidden {
		layers[0] = append(layers[0], w.First[unit][:])
		layers[1] = append(layers[1], w.Second[unit][:])
		layers[2] = append(layers[2], w.Context[unit][:])
	}
	for unit := range subjectnet.Outputs {
		layers[3] = append(layers[3], w.Last[unit][:])
	}
	return layers
}

func allRows(w *weights) [][]float32 {
	layers := rowsOf(w)
	return slices.Concat(layers[:]...)
}

// train maximizes the likelihood of the labels, by AdamW. A label's probability is the
// mean of the patches' memberships in it, weighted by their salience.
func train(examples []example) *weights {
	random := rand.New(rand.NewPCG(1, 1))
	var w, gradient, mean, variance weights
	for _, row := range allRows(&w) {
		for i := range row {
			row[i] = float32(0.5 * random.NormFloat64() / math.Sqrt(float64(len(row))))
		}
	}
	var fitting []*example
	for i := range examples {
		if _, count := basicNamesOf(examples[i].label); count > 0 && !examples[i].heldOut {
			fitting = append(fitting, &examples[i])
		}
	}
	rows, gradients, means, variances := allRows(&w), allRows(&gradient), allRows(&mean), allRows(&variance)
	steps := epochs * (len(fitting)/batchSize + 1)
	step := 0
	for range epochs {
		random.Shuffle(len(fitting), func(i, j int) { fitting[i], fitting[j] = fitting[j], fitting[i] })
		for batch := range slices.Chunk(fitting, batchSize) {
			gradient = weights{}
			for _, e := range batch {
				addGradient(&gradient, &w, jittered(e.palette.Subject, random), e.label)
			}
			step++
			rate := rateAt(float64(step), float64(steps))
			for r, row := range rows {
				for i, slope := range gradients[r] {
					means[r][i] += 0.1 * (slope - means[r][i])
					variances[r][i] += 0.01 * (slope*slope - variances[r][i])
					deviation := float32(math.Sqrt(float64(variances[r][i])) + 1e-6)
					row[i] -= rate * (means[r][i]/deviation + weightDecay*row[i])
				}
			}
		}
	}
	reportAccuracy(examples, &w)
	return &w
}

// rateAt falls along a cosine. It first warms up, since the moments are not corrected for their start at zero.
func rateAt(step, steps float64) float32 {
	return float32(learningRate * min(step/200, 1) * (1 + math.Cos(math.Pi*step/steps)) / 2)
}

func jittered(patches []subjectnet.Patch, random *rand.Rand) []subjectnet.Patch {
	patches = slices.Clone(patches)
	for i := range patches {
		for input := range subjectnet.Inputs {
			if subjectnet.IsAboutLayout(input) {
				patches[i].Input[input] += float32(jitter * random.NormFloat64())
			}
		}
	}
	return patches
}

// saliences returns the patches' saliences, which sum to 1.
func saliences(patches []subjectnet.Patch) []float64 {
	all := make([]float64, len(patches))
	total := 0.0
	for i := range patches {
		all[i] = patches[i].Salience()
		total += all[i]
	}
	for i := range all {
		all[i] /= total
	}
	return all
}

// likelihoodSlopes returns the gradient of a label's loss by the probability of each basic name.
func likelihoodSlopes(probabilities *names, label string) (slopes names) {
	right, _ := basicNamesOf(label)
	// The photos of a basic label are capped, so each name is seen less often the commoner it is.
	// Allowing for that in the loss leaves the probabilities those of a whole shop.
	var seen names
	var seenRight, seenAll float64
	for name, probability := range probabilities {
		seen[name] = 1
		if isBasic(label) {
			seen[name] /= commonness(colorspace.Name(name).String())
		}
		seenAll += seen[name] * (probability + mislabeled)
		if right[name] {
			seenRight += seen[name] * (probability + mislabeled)
		}
	}
	for name := range slopes {
		slopes[name] = seen[name] / seenAll
		if right[name] {
			slopes[name] -= seen[name] / seenRight
		}
		if !isBasic(label) {
			slopes[name] *= finerWeight
		}
	}
	return slopes
}

// probabilitiesOf returns the mean of the patches' memberships, weighted by their salience.
func probabilitiesOf(patches []subjectnet.Patch) (probabilities names) {
	for i, salience := range saliences(patches) {
		for name, membership := range patches[i].Names() {
			probabilities[name] += salience * membership
		}
	}
	return probabilities
}

// outputSlopes returns the gradient of the loss by each patch's outputs.
func outputSlopes(patches []subjectnet.Patch, label string) [][subjectnet.Outputs]float32 {
	probabilities := probabilitiesOf(patches)
	byName := likelihoodSlopes(&probabilities, label)
	overall := floats.Dot(byName[:], probabilities[:])
	slopes := make([][subjectnet.Outputs]float32, len(patches))
	for i, salience := range saliences(patches) {
		memberships := patches[i].Names()
		own := floats.Dot(byName[:], memberships[:])
		slopes[i][subjectnet.Attention] = float32(salience * (own - overall))
		for name, membership := range memberships {
			slopes[i][name] = float32(salience*membership*(byName[name]-own)) + restraint*patches[i].Output[name]
		}
	}
	return slopes
}

// addGradient propagates one example's loss back through the network.
func addGradient(gradient, w *weights, patches []subjectnet.Patch, label string) {
	const hidden = subjectnet.Hidden
	// back adds a unit's slope to the gradients of its weights and of its inputs.
	back := func(slope float32, row, rowGradient, inputs, inputSlopes []float32) {
		if slope == 0 {
			return
		}
		for i, input := range inputs {
			rowGradient[i] += slope * input
		}
		if len(row) > len(inputs) {
			rowGradient[len(inputs)] += slope
		}
		for i := range inputSlopes {
			inputSlopes[i] += slope * row[i]
		}
	}
	mean := w.Forward(patches)
	firstSlopes := make([][hidden]float32, len(patches))
	var contextSlopes, meanSlopes [hidden]float32
	for i, slopes := range outputSlopes(patches, label) {
		p := &patches[i]
		var secondSlopes [hidden]float32
		for unit, slope := range slopes {
			back(slope, w.Last[unit][:], gradient.Last[unit][:], p.Second[:], secondSlopes[:])
		}
		for unit, slope := range secondSlopes {
			if p.Second[unit] > 0 {
				back(slope, w.Second[unit][:], gradient.Second[unit][:], p.First[:], firstSlopes[i][:])
				contextSlopes[unit] += slope
			}
		}
	}
	for unit, slope := range contextSlopes {
		back(slope, w.Context[unit][:], gradient.Context[unit][:], mean[:], meanSlopes[:])
	}
	for i := range patches {
		p := &patches[i]
		for unit, slope := range firstSlopes[i] {
			if p.First[unit] > 0 {
				back(slope+p.Share*meanSlopes[unit], w.First[unit][:], gradient.First[unit][:], p.Input[:], nil)
			}
		}
	}
}

// reportAccuracy logs how often the likeliest basic name is the label, among the photos with a basic label.
func reportAccuracy(examples []example, w *weights) {
	right, all := map[bool]float64{}, map[bool]float64{}
	for _, e := range examples {
		if !isBasic(e.label) {
			continue
		}
		w.Forward(e.palette.Subject)
		sums := probabilitiesOf(e.palette.Subject)
		all[e.heldOut] += commonness(e.label)
		if colorspace.Name(floats.MaxIdx(sums[:])).String() == e.label {
			right[e.heldOut] += commonness(e.label)
		}
	}
	for heldOut := range all {
		log.Printf("held out %v: the main color is the label in %.1f%%", heldOut, 100*right[heldOut]/all[heldOut])
	}
}

func weightsSource(w *weights) []byte {
	var text bytes.Buffer
	text.WriteString("// Fitted are the weights that were fitted to shop photos.\nvar Fitted = Weights{\n")
	types := [...]string{
		"First: [Hidden][Inputs + 1]", "Second: [Hidden][Hidden + 1]", "Context: [Hidden][Hidden]",
		"Last: [Outputs][Hidden + 1]",
	}
	for layer, rows := range rowsOf(w) {
		text.WriteString(types[layer] + "float32{\n")
		for _, row := range rows {
			text.WriteString("{")
			for i, weight := range row {
				if i%13 == 0 {
					text.WriteString("\n")
				}
				fmt.Fprintf(&text, "%.3f, ", weight)
			}
			text.WriteString("\n},\n")
		}
		text.WriteString("},\n")
	}
	text.WriteString("}\n")
	return text.Bytes()
}
