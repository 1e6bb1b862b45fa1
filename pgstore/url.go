package pgstore

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// errURL never quotes the URL, since in a malformed one any part may be the password.
var errURL = errors.New("the database URL is not valid (and is not shown, since it may hold a password); " +
	"write postgres://USER:PASSWORD@HOST:PORT/DATABASE?OPTION=VALUE, with @ / ? # % inside a part as %40 %2F %3F %23 %25")

func parseURL(location string) (*pgxpool.Config, error) {
	scheme, rest, _ := strings.Cut(location, "://")
	if scheme != "postgres" && scheme != "postgresql" {
		return nil, errURL
	}
	// A bare @, / or ? in a password would pass the rest of it off as a host or a database, which errors name.
	if at := strings.LastIndexByte(rest, '@'); at >= 0 && strings.ContainsAny(rest[:at], "@/?") {
		return nil, errURL
	}
	config, err := pgxpool.ParseConfig(location)
	if unreadable, ok := errors.AsType[*os.PathError](err); ok {
		return nil, fmt.Errorf("a file that the database URL names: %w", unreadable)
	} else if err != nil {
		return nil, errURL
	}
	if !strings.Contains(location, "pool_max_conns=") {
		config.MaxConns = 16
	}
	connection := config.ConnConfig
	connection.ConnectTimeout = cmp.Or(connection.ConnectTimeout, 10*time.Second)
	// Unnamed statements are planned for their values, and pass through connection poolers.
	connection.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	if connection.RuntimeParams["application_name"] == "" {
		host, _ := os.Hostname()
		connection.RuntimeParams["application_name"] = fmt.Sprintf("huedex process %d on %s", os.Getpid(), host)
	}
	return config, nil
}

func nameOf(config *pgxpool.Config) string {
	c := config.ConnConfig
	return fmt.Sprintf("the database %s at %s", cmp.Or(c.Database, c.User), net.JoinHostPort(c.Host, strconv.Itoa(int(c.Port))))
}
