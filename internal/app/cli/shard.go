package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/huedex/huedex/pgstore"
)

func (a *app) shardCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "shard SHARD_URL...",
		Short: "Spread a new PostgreSQL index over several databases",
		Long: `Spread a new or empty PostgreSQL index over several databases.

--index names the coordinator, which is all that other commands need to know. Each
SHARD_URL names an empty database, by an address that the coordinator can reach.
Run it again with the shards in the same order to change their addresses or passwords.
Run it as the role that will use the index: no other can reach the shards.`,
		Example: "  huedex --index postgres://db0/pictures shard postgres://db1/pictures postgres://db2/pictures",
		Args:    takes(1, -1, "the URL of each shard"),
		RunE: func(command *cobra.Command, shards []string) error {
			location, err := a.indexLocation()
			if err != nil {
				return err
			}
			if !strings.Contains(location, "://") {
				return usagef("only an index in PostgreSQL has shards; name its coordinator with --index postgres://HOST/DATABASE")
			}
			if err := pgstore.Shard(command.Context(), location, shards...); err != nil {
				return err
			}
			return a.result(map[string]int{"shards": len(shards)}, func() { a.printf("The index has %s.\n", counted(len(shards), "shard")) })
		},
	}
}

func tellOfBuild(spec string) {
	tell("PostgreSQL is building the vector index for %s, which can take minutes. Searches work meanwhile.", safe(spec))
}
