// Package namenet is the model behind the basic color names: a perceptron with
// one hidden layer, shared by package colorspace and the program that fits it.
package namenet

import "math"

// The layers' sizes. Each unit also has a bias, stored after its weights.
const (
	Inputs  = 4
	Hidden  = 20
	Outputs = 11

	// OutputOffset is where the output layer starts among the weights.
	OutputOffset = Hidden * (Inputs + 1)
	// Size is the number of weights.
	Size = OutputOffset + Outputs*(Hidden+1)
)

// Features scales an OKLab color and its chroma to about unit spread.
func Features(l, a, b float64) [Inputs]float64 {
	return [Inputs]float64{5 * (l - 0.6), 10 * a, 10 * b, 15*math.Sqrt(a*a+b*b) - 1}
}

// Forward returns the hidden units' values, and each name's probability.
func Forward(weights *[Size]float64, x [Inputs]float64) (hidden [Hidden]float64, p [Outputs]float64) {
	for h := range hidden {
		w := weights[h*(Inputs+1):][:Inputs+1]
		sum := w[0]*x[0] + w[1]*x[1] + w[2]*x[2] + w[3]*x[3] + w[Inputs]
		hidden[h] = sum / math.Sqrt(1+sum*sum)
	}
	total := 0.0
	for o := range p {
		w := weights[OutputOffset+o*(Hidden+1):][:Hidden+1]
		sum := w[Hidden]
		for h, value := range &hidden {
			sum += w[h] * value
		}
		p[o] = math.Exp(sum)
		total += p[o]
	}
	for o := range p {
		p[o] /= total
	}
	return hidden, p
}
