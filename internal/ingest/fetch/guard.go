package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"time"
)

// zone ranks addresses by how much trust it takes to reach them. A feed may point into its
// own zone and those before it.
type zone int

const (
	public zone = iota
	private
	loopback
	// special has the link-local addresses, where clouds hand out credentials, and all that
	// are not unicast. Only a feed in a local file may point there.
	special
)

func (z zone) String() string { return [...]string{"public", "private", "loopback", "link-local"}[z] }

var (
	nat64     = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour = netip.MustParsePrefix("2002::/16")
	// notPublic are the ranges besides RFC 1918 and 4193 that the internet does not route.
	notPublic = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"),
		netip.MustParsePrefix("192.0.0.0/24"), netip.MustParsePrefix("198.18.0.0/15"),
		netip.MustParsePrefix("240.0.0.0/4"), netip.MustParsePrefix("::/96"),
		netip.MustParsePrefix("64:ff9b:1::/48"), netip.MustParsePrefix("fec0::/10"),
	}
)

func zoneOf(address netip.Addr) zone {
	address = address.Unmap().WithZone("")
	bytes := address.As16()
	switch {
	case nat64.Contains(address):
		return zoneOf(netip.AddrFrom4([4]byte(bytes[12:])))
	case sixToFour.Contains(address):
		return zoneOf(netip.AddrFrom4([4]byte(bytes[2:6])))
	case address.IsLoopback(), address.IsUnspecified():
		return loopback
	case !address.IsGlobalUnicast():
		return special
	case address.IsPrivate(), slices.ContainsFunc(notPublic, func(p netip.Prefix) bool { return p.Contains(address) }):
		return private
	}
	return public
}

// errForbidden marks a connection that the guard refused. It is not tried again.
var errForbidden = errors.New("a feed from elsewhere may not point there")

// Network is how a client reaches hosts. Tests replace it.
type Network struct {
	LookUp func(ctx context.Context, network, host string) ([]netip.Addr, error)
	Dial   func(ctx context.Context, network, address string) (net.Conn, error)
}

// guard is a transport that keeps someone else's text from reaching this machine's network.
// It checks the address that it dials, so neither a redirect nor a name's second answer gets past.
type guard struct {
	network Network
	// direct has a pool of connections for each limit, so that none outlives the trust that made it.
	direct  [special + 1]*http.Transport
	proxied *http.Transport

	mu sync.Mutex
	// limit is the last zone in reach. It falls to that of each address that a feed is read from.
	limit zone
}

// readsFeed is the context key that marks a request for a feed, rather than for a picture.
type readsFeed struct{}

func newGuard(network Network) *guard {
	g := &guard{network: network, limit: special}
	g.proxied = &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: network.Dial, ForceAttemptHTTP2: true,
		MaxIdleConnsPerHost: perHost, TLSHandshakeTimeout: connectTimeout, IdleConnTimeout: time.Minute,
	}
	for limit := range g.direct {
		g.direct[limit] = g.proxied.Clone()
		g.direct[limit].Proxy = nil
		g.direct[limit].DialContext = func(ctx context.Context, _, address string) (net.Conn, error) {
			return g.dial(ctx, address, zone(limit))
		}
	}
	return g
}

func (g *guard) RoundTrip(request *http.Request) (*http.Response, error) {
	g.mu.Lock()
	limit := g.limit
	g.mu.Unlock()
	if proxy, _ := http.ProxyFromEnvironment(request); proxy == nil {
		return g.direct[limit].RoundTrip(request)
	}
	// A name that only the proxy can resolve counts as public.
	origin := public
	addresses, err := g.resolve(request.Context(), request.URL.Hostname(), limit)
	if errors.Is(err, errForbidden) {
		return nil, err
	}
	if err == nil {
		origin = zoneOf(addresses[0])
	}
	g.noteOrigin(request.Context(), origin)
	return g.proxied.RoundTrip(request)
}

// resolve returns a host's addresses, IPv4 first, if all of them are in reach.
func (g *guard) resolve(ctx context.Context, host string, limit zone) ([]netip.Addr, error) {
	addresses, err := g.network.LookUp(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	for i, address := range addresses {
		if z := zoneOf(address); z > limit {
			return nil, fmt.Errorf("%s is a %s address, and %w", host, z, errForbidden)
		}
		addresses[i] = address.Unmap()
	}
	slices.SortStableFunc(addresses, func(a, b netip.Addr) int { return a.BitLen() - b.BitLen() })
	return addresses, nil
}

func (g *guard) dial(ctx context.Context, hostPort string, limit zone) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	addresses, err := g.resolve(ctx, host, limit)
	for _, address := range addresses {
		var connection net.Conn
		connection, err = g.network.Dial(ctx, "tcp", net.JoinHostPort(address.String(), port))
		if err == nil {
			g.noteOrigin(ctx, zoneOf(address))
			return connection, nil
		}
	}
	return nil, err
}

func (g *guard) noteOrigin(ctx context.Context, origin zone) {
	if ctx.Value(readsFeed{}) != nil {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.limit = min(g.limit, origin)
	}
}

func (g *guard) close() {
	g.proxied.CloseIdleConnections()
	for _, transport := range g.direct {
		transport.CloseIdleConnections()
	}
}
