package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/huedex/huedex/internal/app/api"
)

// index times whole `huedex index` processes into the database, which has its vector indexes, and
// into a new embedded index. They leave their pictures outside the vector indexes; see join.
func (p *postgres) index(ctx context.Context) error {
	printHeader("folder", "pictures", "embedded, a second", "PostgreSQL", "share of the embedded rate")
	for _, name := range []string{"wang", "products"} {
		if !p.wants(name) {
			continue
		}
		const runs = 3
		var embedded, shared samples
		var added int
		for range runs {
			folder := filepath.Join(p.scratch, "timed")
			_, embeddedTime, embeddedErr := p.indexInto(ctx, folder, name)
			count, sharedTime, sharedErr := p.indexInto(ctx, p.url, name)
			if err := errors.Join(embeddedErr, sharedErr, os.RemoveAll(folder), p.forget(ctx, name)); err != nil {
				return err
			}
			added = count
			embedded = append(embedded, embeddedTime)
			shared = append(shared, sharedTime)
		}
		fmt.Printf("| %s | %d | %.0f | %.0f | %.2f |\n", name, added, float64(added)*1e3/embedded.median(),
			float64(added)*1e3/shared.median(), embedded.median()/shared.median())
	}
	return nil
}

// join times the work that indexing leaves for later. A repair does it, and otherwise only checks.
func (p *postgres) join(ctx context.Context) error {
	const name = "wang"
	added, _, err := p.indexInto(ctx, p.url, name)
	if err != nil {
		return err
	}
	var times samples
	for _, repair := range []bool{true, false} {
		if err := times.time(func() error { return errorOf(p.store.Check(ctx, repair)) }); err != nil {
			return err
		}
	}
	fmt.Printf("\njoining the vector indexes: %.0f pictures a second\n", float64(added)*1e3/(times[0]-times[1]))
	return p.forget(ctx, name)
}

// indexInto returns the number of pictures that it added, and the wall time in milliseconds.
func (p *postgres) indexInto(ctx context.Context, location, folder string) (added int, wall float64, err error) {
	ours, err := run(ctx, p.binary, "index", filepath.Join(p.data, folder), "--index", location, "--json")
	if err != nil {
		return 0, 0, err
	}
	var report api.SyncReport
	err = json.Unmarshal(ours.output, &report)
	return report.Added, ours.wall, err
}

func (p *postgres) forget(ctx context.Context, folder string) error {
	return errorOf(run(ctx, p.binary, "remove", filepath.Join(p.data, folder), "--index", p.url))
}
