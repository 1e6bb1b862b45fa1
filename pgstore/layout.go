package pgstore

import (
	"slices"
	"strconv"
	"strings"

	"github.com/huedex/huedex/internal/store"
)

// slots is the number of descriptors that a row has room for.
const slots = 32

// vectorSlots has the length of each vector in a row. A shorter one is padded with zeros.
var vectorSlots = [...]int{128, 128, 192, 192}

const noVector = -1

// pictureTables are in the order in which a writer locks their rows.
var pictureTables = [...]string{"pictures", "newcomers", "descriptors", "copies"}

// layout is all of the catalog but the skips.
type layout struct {
	version    int
	identity   string
	shards     int
	lastID     store.ID
	lastFolder store.FolderID
	lastColumn int
	folders    []store.Folder
	columns    []column
}

type column struct {
	store.Column
	serial, slot, vectorSlot int
	// indexed is set once every node has the vector index.
	indexed bool
}

func (c column) bit() int64        { return 1 << c.slot }
func (c column) cell() string      { return "d" + strconv.Itoa(c.slot) }
func (c column) vector() string    { return "v" + strconv.Itoa(c.vectorSlot) }
func (c column) indexName() string { return "nearest_" + c.vector() }

func bitsOf(columns []column) (bits int64) {
	for _, c := range columns {
		bits |= c.bit()
	}
	return bits
}

// layout reads the catalog once for a transaction.
func (t *tx) layout() (*layout, error) {
	if t.known != nil {
		return t.known, nil
	}
	l := &layout{}
	t.one("SELECT version, identity::text, shards, last_id, last_folder, last_column FROM huedex.state", nil,
		&l.version, &l.identity, &l.shards, &l.lastID, &l.lastFolder, &l.lastColumn)
	var c column
	const columns = `SELECT spec, version, pipeline, width, serial, slot, vector_slot, indexed
		FROM huedex.columns ORDER BY serial`
	fields := []any{&c.Spec, &c.Version, &c.Pipeline, &c.Width, &c.serial, &c.slot, &c.vectorSlot, &c.indexed}
	t.each(columns, nil, fields, func() error {
		l.columns = append(l.columns, c)
		return nil
	})
	var f store.Folder
	var exclude [][]byte
	t.each("SELECT id, host, path, exclude, offline FROM huedex.folders ORDER BY id", nil,
		[]any{&f.ID, (*name)(&f.Host), (*name)(&f.Path), &exclude, &f.Offline}, func() error {
			f.Exclude = nil
			for _, glob := range exclude {
				f.Exclude = append(f.Exclude, string(glob))
			}
			l.folders = append(l.folders, f)
			return nil
		})
	if err := t.send(); err != nil {
		return nil, err
	}
	if err := checkVersion(l.version); err != nil {
		return nil, err
	}
	t.known = l
	return l, nil
}

func (l *layout) column(wanted store.Column) (column, bool) {
	if i := slices.IndexFunc(l.columns, func(c column) bool { return c.Column == wanted }); i >= 0 {
		return l.columns[i], true
	}
	return column{}, false
}

func (l *layout) storeColumns() []store.Column {
	columns := make([]store.Column, len(l.columns))
	for i, c := range l.columns {
		columns[i] = c.Column
	}
	return columns
}

// vectorColumns returns those that have vectors.
func (l *layout) vectorColumns() []column {
	return slices.DeleteFunc(slices.Clone(l.columns), func(c column) bool { return c.vectorSlot == noVector })
}

// idAndCells lists the fields with a picture's id and its descriptors in some columns.
func idAndCells(columns []column) string {
	fields := "id"
	for _, c := range columns {
		fields += ", " + c.cell()
	}
	return fields
}

// nodes counts the servers that hold pictures.
func (l *layout) nodes() int { return max(l.shards, 1) }

// onEachNode repeats a query for each node, whose schema takes the place of "node.".
// postgres_fdw passes a LIMIT or a GROUP BY to a foreign table, but not through its parent, and
// only if it expects many rows. So such queries use entries, for which it asks the shard's planner.
func (l *layout) onEachNode(query string) string {
	if l.shards == 0 {
		return strings.ReplaceAll(query, "node.", "huedex.")
	}
	parts := make([]string, l.shards)
	for shard := range parts {
		parts[shard] = "(" + strings.ReplaceAll(query, "node.", shardName(shard)+".") + ")"
	}
	return strings.Join(parts, " UNION ALL ")
}

// count queues the sum of a count over the nodes.
func (t *tx) count(query string, args arguments, total *int) {
	t.one("SELECT sum(n)::bigint FROM ("+t.known.onEachNode(query)+") AS counts (n)", args, total)
}

// countUpTo queues a count of the pictures that meet a condition, which each node gives up at a limit.
func (t *tx) countUpTo(limit int, condition string, args arguments, total *int) {
	query := "SELECT FROM node.entries WHERE " + condition + " LIMIT " + strconv.Itoa(limit/t.known.nodes()+1)
	t.one("SELECT count(*) FROM ("+t.known.onEachNode(query)+") AS found", args, total)
}
