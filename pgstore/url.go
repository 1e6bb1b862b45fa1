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
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// errURL never quotes the URL, since in a malformed one any part may be the password.
var errURL = errors.New("the database URL is not valid (and is not shown, since it may hold a password); " +
	"write postgres://USER:PASSWORD@HOST:PORT/DATABASE?OPTION=VALUE, with @ / ? # % or a space inside a part as %40 %2F %3F %23 %25 %20")

func checkURL(location string) error {
	scheme, rest, _ := strings.Cut(location, "://")
	if scheme != "postgres" && scheme != "postgresql" {
		return errURL
	}
	// A bare @, / or ? in a password would pass the rest of it off as a host or a database, which errors name.
	if at := strings.LastIndexByte(rest, '@'); at >= 0 && strings.ContainsAny(rest[:at], "@/?") {
		return errURL
	}
	return nil
}

func parseURL(location string) (*pgxpool.Config, error) {
	if err := checkURL(location); err != nil {
		return nil, err
	}
	config, err := pgxpool.ParseConfig(location)
	if err != nil {
		return nil, withoutURL(err)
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

// withoutURL names what the driver found wrong, in words that do not come from the URL.
func withoutURL(err error) error {
	if unreadable, ok := errors.AsType[*os.PathError](err); ok {
		return fmt.Errorf("a file that the database URL names: %w", unreadable)
	}
	if failure, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		failure.ConnString = ""
		for _, option := range []string{"sslmode", "sslkey", "connect_timeout", "pool_max_conns", "target_session_attrs", "channel_binding", "require_auth", "service"} {
			if strings.Contains(failure.Error(), option) {
				return fmt.Errorf("the database URL's option %s, or the PG variable that stands for it, is not valid", option)
			}
		}
	}
	return errURL
}

func nameOf(config *pgxpool.Config) string {
	c := config.ConnConfig
	return fmt.Sprintf("the database %s at %s", cmp.Or(c.Database, c.User), net.JoinHostPort(c.Host, strconv.Itoa(int(c.Port))))
}
