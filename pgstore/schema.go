package pgstore

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"github.com/huedex/huedex/internal/store"
)

var (
	//go:embed catalog1.sql
	catalog1 string
	//go:embed node1.sql
	node1 string
	//go:embed catalog2.sql
	catalog2 string
	//go:embed node2.sql
	node2 string
	//go:embed feed2.sql
	feed2 string
	//go:embed grants2.sql
	grants2 string
)

// migration takes the schema to its next version. The catalog is on the
// coordinator, and the nodes hold the pictures: that same server, or else the shards.
type migration struct{ catalog, node string }

func migrations() []migration {
	return []migration{{catalog1, node1}, {catalog2 + feed2, node2 + feed2}}
}

func checkVersion(version int) error {
	if known := len(migrations()); version > known {
		return fmt.Errorf("a newer huedex wrote this index: its schema is version %d, "+
			"and this program knows up to %d; upgrade huedex", version, known)
	}
	return nil
}

// prepare finds pgvector, and makes sure that the schema is there and current.
func (s *pgStore) prepare(ctx context.Context) error {
	var version int
	var found extension
	err := s.attempt(ctx, beginRead, func(t *tx) error {
		t.one("SELECT version FROM huedex.state", nil, &version)
		t.one(describeExtension("vector"), nil, &found)
		return nil
	})
	absent := codeOf(err) == noTable
	switch {
	case absent && !s.options.Create:
		return fmt.Errorf("%w in %s", store.ErrNoIndex, s.name)
	case err != nil && !absent:
		return err
	case version < len(migrations()):
		err := s.attempt(ctx, beginWrite, (*tx).migrate)
		// A standby, or a role that may only read, searches the old schema as it is.
		if absent || !mayOnlyRead(err) {
			return err
		}
	}
	s.pgvector = found.Schema
	return errors.Join(checkVersion(version), found.checkPgvector())
}

const listTables = "SELECT coalesce(json_object_agg(tablename, true), '{}') FROM pg_tables WHERE schemaname = 'huedex'"

func (t *tx) migrate() error {
	var tables map[string]bool
	t.lock()
	t.one(listTables, nil, &tables)
	if err := t.send(); err != nil {
		return err
	}
	if tables["membership"] {
		return errors.New("this database is a shard; use the URL of its coordinator")
	}
	var version, shards int
	if tables["state"] {
		t.one("SELECT version, shards FROM huedex.state", nil, &version, &shards)
	}
	if err := t.send(); err != nil {
		return err
	}
	if err := checkVersion(version); err != nil {
		return err
	}
	here := node{t.ctx, t.conn, ""}
	pgvector, err := here.requirePgvector()
	if err != nil {
		return err
	}
	t.pgvector = pgvector
	if version == len(migrations()) {
		return nil
	}
	if err := here.createSchema(); err != nil {
		return err
	}
	for _, step := range migrations()[version:] {
		if err := here.exec(step.catalog); err != nil {
			return err
		}
	}
	t.queue("UPDATE huedex.state SET version = $1", len(migrations()))
	if shards == 0 {
		err = here.migrate(version, pgvector)
	} else {
		err = t.linkShards(shards)
	}
	if err != nil || version != 1 {
		return err
	}
	if err := here.exec(grants2); err != nil {
		return err
	}
	return t.addWords()
}

// migrate brings a node's tables from a version to the current one.
func (n node) migrate(version int, pgvector string) error {
	for _, step := range migrations()[version:] {
		if err := n.exec(strings.ReplaceAll(step.node, "@pgvector@", pgvector)); err != nil {
			return err
		}
	}
	return nil
}

// createSchema takes an empty schema that an administrator has made, since
// CREATE SCHEMA IF NOT EXISTS asks for the privilege even then.
func (n node) createSchema() error {
	var exists bool
	if err := n.get("SELECT to_json(to_regnamespace('huedex') IS NOT NULL)", &exists); err != nil || exists {
		return err
	}
	err := n.exec("CREATE SCHEMA huedex")
	if codeOf(err) == noPrivilege {
		return fmt.Errorf("%w; have an administrator run, in this database: "+
			"CREATE SCHEMA huedex AUTHORIZATION the_role", err)
	}
	return err
}

// extension is what a database knows of one. Schema and Version are empty until it is created there.
type extension struct {
	Schema, Version string
	Available       bool
}

func describeExtension(name string) string {
	return fmt.Sprintf(`SELECT coalesce(
		(SELECT json_build_object('schema', extnamespace::regnamespace, 'version', extversion)
			FROM pg_extension WHERE extname = '%s'),
		(SELECT json_build_object('available', count(*) > 0) FROM pg_available_extensions WHERE name = '%[1]s'))`, name)
}

func (e extension) checkPgvector() error {
	var major, minor int
	if _, err := fmt.Sscanf(e.Version, "%d.%d", &major, &minor); err != nil {
		return errors.New("the extension vector was dropped from this database, " +
			"and the index's vectors with it; restore a backup")
	}
	if major == 0 && minor < 8 {
		return fmt.Errorf("this database has pgvector %s, and huedex needs 0.8 or later; "+
			"install that, and run: ALTER EXTENSION vector UPDATE", e.Version)
	}
	return nil
}

// requireExtension creates an extension if the database lacks it. Its software comes with a package.
func (n node) requireExtension(name, software string) (found extension, err error) {
	if err := n.get(describeExtension(name), &found); err != nil || found.Version != "" {
		return found, err
	}
	if !found.Available {
		return found, fmt.Errorf("the server lacks the extension %s; install %s there", name, software)
	}
	if err := n.exec("CREATE EXTENSION " + name); codeOf(err) == noPrivilege {
		return found, fmt.Errorf("the database lacks the extension %s, and this role lacks the privilege to add it; "+
			"have a superuser run, in this database: CREATE EXTENSION %[1]s", name)
	} else if err != nil {
		return found, err
	}
	err = n.get(describeExtension(name), &found)
	return found, err
}

func (n node) requirePgvector() (schema string, err error) {
	found, err := n.requireExtension("vector", "pgvector 0.8 or later")
	if err != nil {
		return "", err
	}
	return found.Schema, found.checkPgvector()
}
