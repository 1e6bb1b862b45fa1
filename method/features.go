package method

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/huedex/huedex/picture"
)

// Features is the short way to write a method whose descriptor is a list of numbers.
// It has no options and no accelerator, so a search scores every picture.
type Features struct {
	// Name and Summary are as in [Definition].
	Name, Summary string
	// Version must change whenever Extract does, so that indexes describe their pictures again.
	Version int
	// Dimensions is the length of the list.
	Dimensions int
	// Extract writes a picture's numbers to dst, which starts as zeros.
	Extract func(p *picture.Picture, dst []float32)
	// Distance is 0 for equal lists, and grows with their difference. The score is 1/(1+distance).
	Distance func(a, b []float32) float64
}

// Definition returns the method, for huedex.WithDefinitions or [Parse].
func (f Features) Definition() Definition {
	return Definition{
		Name: f.Name, Summary: f.Summary, Raw: Distance,
		New: func(map[string]string) (Method, error) {
			if f.Dimensions < 1 || f.Extract == nil || f.Distance == nil {
				return nil, errors.New("it needs Dimensions, Extract and Distance")
			}
			return featureMethod{f}, nil
		},
	}
}

type featureMethod struct{ features Features }

func (m featureMethod) Column() Column {
	return Column{Spec: m.features.Name, Version: m.features.Version, Width: 4 * m.features.Dimensions}
}

func (m featureMethod) Extract(p *picture.Picture, dst []byte) {
	values := make([]float32, m.features.Dimensions)
	m.features.Extract(p, values)
	for i, value := range values {
		binary.LittleEndian.PutUint32(dst[4*i:], math.Float32bits(value))
	}
}

func decodeFloats(descriptor []byte) []float32 {
	values := make([]float32, len(descriptor)/4)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(descriptor[4*i:]))
	}
	return values
}

func (featureMethod) Describe(descriptor []byte) any { return decodeFloats(descriptor) }

func (featureMethod) Accelerate([]byte) []byte { return nil }

func (m featureMethod) Prepare(q Query) (Scorer, error) {
	if err := q.CheckExamples(m.Column().Width); err != nil {
		return nil, err
	}
	scorer := featureScorer{distance: m.features.Distance}
	for _, descriptor := range q.Likes {
		scorer.likes = append(scorer.likes, decodeFloats(descriptor))
	}
	for _, descriptor := range q.Unlikes {
		scorer.unlikes = append(scorer.unlikes, decodeFloats(descriptor))
	}
	return scorer, nil
}

type featureScorer struct {
	ScanAll
	distance       func(a, b []float32) float64
	likes, unlikes [][]float32
}

// Score goes by the nearest wanted picture, and falls further when an unwanted one is nearer.
func (s featureScorer) Score(descriptor []byte) Score {
	values := decodeFloats(descriptor)
	wanted := s.nearest(s.likes, values)
	score := 1 / (1 + wanted)
	if unwanted := s.nearest(s.unlikes, values); unwanted < wanted {
		score *= unwanted / wanted
	}
	return Score{Value: score, Raw: wanted}
}

// nearest returns the least distance to an example. A NaN counts as the largest distance.
func (s featureScorer) nearest(examples [][]float32, values []float32) float64 {
	least := math.MaxFloat64
	for _, example := range examples {
		if distance := s.distance(example, values); distance < least {
			least = max(distance, 0)
		}
	}
	return least
}
