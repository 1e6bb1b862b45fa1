package ingest

import (
	"bytes"
	"slices"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/method"
)

const (
	// alikeMethod compares two pictures, where the index has it.
	alikeMethod = "look"
	// alikeScore is what copies and mild edits reach, and other views of one subject do not.
	alikeScore = 0.9
)

// confirm reports whether a file with these descriptors is an edit of the record that it was matched with.
func (p *Pipeline) confirm(view store.View, m match, descriptors []store.Descriptor) (bool, error) {
	if !m.IfAlike {
		return true, nil
	}
	earlier, err := p.storedDescriptors(view, m.Earlier)
	return p.alike(earlier, descriptors), err
}

// alike reports whether two pictures look the same. Without the method for that, all must be equal.
func (p *Pipeline) alike(a, b []store.Descriptor) bool {
	compared, equal := 0, 0
	for _, column := range p.Columns {
		first, second := descriptorIn(a, column.Column), descriptorIn(b, column.Column)
		if first == nil || second == nil {
			continue
		}
		if column.Spec == alikeMethod {
			scorer, err := column.Method.Prepare(method.Query{Likes: [][]byte{first}})
			return err == nil && scorer.Score(second).Value >= alikeScore
		}
		compared++
		if bytes.Equal(first, second) {
			equal++
		}
	}
	return compared > 0 && equal == compared
}

func descriptorIn(descriptors []store.Descriptor, column store.Column) []byte {
	at := slices.IndexFunc(descriptors, func(d store.Descriptor) bool { return d.Column == column })
	if at < 0 {
		return nil
	}
	return descriptors[at].Bytes
}

// storedDescriptors returns those that a picture has in the pipeline's columns.
func (p *Pipeline) storedDescriptors(view store.View, id store.ID) (descriptors []store.Descriptor, _ error) {
	columns := lists.Map(p.Columns, func(column Column) store.Column { return column.Column })
	cells, err := view.Descriptors(id, columns)
	for i, cell := range cells {
		if cell != nil {
			descriptors = append(descriptors, store.Descriptor{Column: columns[i], Bytes: cell})
		}
	}
	return descriptors, err
}
