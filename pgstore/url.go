package pgstore

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// errURL never quotes the URL, since in a malformed one any part may be the password.
var errURL = errors.New("the database URL is not valid (and is not shown, since it may hold a password); " +
	"write postgres://USER:PASSWORD@HOST:PORT/DATABASE?OPTION=VALUE, " +
	"with @ / ? # % or a space inside a part as %40 %2F %3F %23 %25 %20")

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
		for _, option := range []string{
			"sslmode", "sslkey", "connect_timeout", "pool_max_conns",
			"target_session_attrs", "channel_binding", "require_auth", "service",
		} {
			if strings.Contains(failure.Error(), option) {
				return fmt.Errorf("the database URL's option %s, or the PG variable that stands for it, "+
					"is not valid", option)
			}
		}
	}
	return errURL
}

func nameOf(config *pgxpool.Config) string {
	c := config.ConnConfig
	address := net.JoinHostPort(c.Host, strconv.Itoa(int(c.Port)))
	return fmt.Sprintf("the database %s at %s", cmp.Or(c.Database, c.User), address)
}

// server has the options of a foreign server, and those of its user mapping.
type server struct{ options, login map[string]string }

var (
	// addressOptions say which database a URL means, and as whom. This process resolves them.
	addressOptions = []string{"host", "port", "dbname", "user", "password", "passfile", "connect_timeout"}
	// linkOptions go to the coordinator as they are, since it makes the connection and has the files.
	linkOptions = []string{
		"sslmode", "sslrootcert", "sslcert", "sslkey", "sslcrl", "sslsni", "sslnegotiation",
		"channel_binding", "require_auth", "gssencmode", "target_session_attrs", "options",
	}
)

// serverAt turns a shard's URL into what postgres_fdw needs to reach it.
func serverAt(location string) (server, error) {
	if err := checkURL(location); err != nil {
		return server{}, err
	}
	address, link, err := splitOptions(location)
	if err != nil {
		return server{}, err
	}
	config, err := parseURL(address)
	if err != nil {
		return server{}, err
	}
	c := config.ConnConfig
	hosts, ports := hostsOf(&c.Config)
	s := server{login: map[string]string{"user": c.User}, options: map[string]string{
		"host": hosts, "port": ports, "dbname": cmp.Or(c.Database, c.User),
		"connect_timeout": strconv.Itoa(int(c.ConnectTimeout.Seconds())),
		"keepalives_idle": "30", "tcp_user_timeout": "60000",
		// Without the first, a shard would not be asked to order by distance.
		"extensions": "vector", "async_capable": "true", "parallel_commit": "true",
		"fdw_tuple_cost": "0.2", "fetch_size": "5000", "batch_size": "256",
	}}
	maps.Copy(s.options, link)
	for _, setting := range settings {
		s.options["options"] += fmt.Sprintf(" -c %s=%s", setting[0], setting[1])
	}
	if c.Password != "" {
		s.login["password"] = c.Password
	}
	return s, nil
}

// splitOptions takes the link's options out of a URL. To libpq a query is no form: + and ; stand for themselves.
func splitOptions(location string) (address string, link map[string]string, err error) {
	address, query, _ := strings.Cut(location, "?")
	var kept []string
	link = map[string]string{}
	for pair := range strings.SplitSeq(query, "&") {
		name, value, hasValue := strings.Cut(pair, "=")
		switch {
		case pair == "":
		case !hasValue:
			return "", nil, errURL
		case slices.Contains(addressOptions, name):
			kept = append(kept, pair)
		case slices.Contains(linkOptions, name):
			if link[name], err = url.PathUnescape(value); err != nil || strings.Contains(value, "=") {
				return "", nil, errURL
			}
		default:
			// The name is not shown, since it may be the rest of a password.
			known := strings.Join(slices.Concat(addressOptions, linkOptions), ", ")
			return "", nil, fmt.Errorf("a shard's URL can have only the options %s", known)
		}
	}
	return address + "?" + strings.Join(kept, "&"), link, nil
}

// hostsOf lists a URL's hosts and their ports, in libpq's form.
func hostsOf(c *pgconn.Config) (hosts, ports string) {
	last := &pgconn.FallbackConfig{Host: c.Host, Port: c.Port}
	hosts, ports = c.Host, strconv.Itoa(int(c.Port))
	for _, next := range c.Fallbacks {
		// The driver lists a host twice, to try it with and without TLS.
		if next.Host != last.Host || next.Port != last.Port {
			hosts, ports = hosts+","+next.Host, ports+","+strconv.Itoa(int(next.Port))
		}
		last = next
	}
	return hosts, ports
}
