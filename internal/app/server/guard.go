package server

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/transform"
)

// access is what a caller may do. Each level includes those before it.
type access int

const (
	nothing access = iota
	// public searches and sees thumbnails, but no path.
	public
	read
	write
)

func (a access) String() string { return [...]string{"none", "public", "read", "write"}[a] }

// MarshalText names the access in a log.
func (a access) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// guard decides who may do what.
type guard struct {
	// digests stand for the tokens, so that comparing takes the same time whatever their length.
	digests        map[access][]byte
	passes         map[access]string
	anonymous      access
	hosts, origins []string
}

func derive(secret, purpose string) []byte {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(purpose))
	return mac.Sum(nil)
}

func digest(token string) []byte { return derive(token, "token") }

func newGuard(config Config) (guard, error) {
	g := guard{digests: map[access][]byte{}, passes: map[access]string{}}
	if config.Token == "" {
		return g, errors.New("the server needs a token")
	}
	if config.Token == config.ReadToken {
		return g, errors.New("the read token must differ from the token")
	}
	for level, token := range map[access]string{write: config.Token, read: config.ReadToken} {
		if token != "" {
			g.digests[level] = digest(token)
			g.passes[level] = base64.RawURLEncoding.EncodeToString(derive(token, "thumbnails")[:18])
		}
	}
	if config.Public {
		g.anonymous = public
	}
	for _, host := range config.Hosts {
		if host == "" || strings.Contains(host, "/") || host != "*" && strings.Contains(host, "*") {
			return g, fmt.Errorf("%q is not a host name, such as pictures.example.com", host)
		}
		g.hosts = append(g.hosts, hostName(host))
	}
	for _, given := range config.Origins {
		origin, valid := canonicalOrigin(given)
		if !valid {
			return g, fmt.Errorf("%q is not an origin, such as https://shop.example.com", given)
		}
		g.origins = append(g.origins, origin)
	}
	return g, nil
}

func hostName(host string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
}

// canonicalOrigin writes an origin as browsers send it.
func canonicalOrigin(given string) (string, bool) {
	if given == "*" {
		return given, true
	}
	parsed, err := url.Parse(strings.ToLower(given))
	if err != nil || parsed.Scheme == "" || parsed.Host == "" || len(parsed.Path) > 1 || strings.Contains(given, "*") {
		return "", false
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]
	return parsed.Scheme + "://" + strings.TrimSuffix(parsed.Host, defaultPort), true
}

func allows(list []string, item string) bool {
	return slices.Contains(list, item) || slices.Contains(list, "*")
}

// checkSite refuses what another site makes a browser send. An IP address is a
// safe Host, because DNS rebinding needs a name.
func (g guard) checkSite(reply http.Header, r *http.Request) error {
	host := hostName(r.Host)
	if _, err := netip.ParseAddr(host); err != nil && host != "localhost" && !allows(g.hosts, host) {
		return failure(http.StatusForbidden, "this server does not answer to the name %q; see --allow-host", host)
	}
	if len(g.origins) > 0 {
		reply.Set("Vary", "Origin")
	}
	origin := r.Header.Get("Origin")
	_, originHost, _ := strings.Cut(origin, "://")
	switch {
	// Sec-Fetch-Site holds behind a proxy that rewrites Host, and no script can set it.
	case origin == "" || strings.EqualFold(originHost, r.Host) || r.Header.Get("Sec-Fetch-Site") == "same-origin":
	case allows(g.origins, origin):
		reply.Set("Access-Control-Allow-Origin", origin)
		reply.Set("Access-Control-Expose-Headers", "ETag, Retry-After")
	default:
		return failure(http.StatusForbidden, "this server takes no requests from %q; see --allow-origin", origin)
	}
	return nil
}

func isPreflight(r *http.Request) bool {
	return r.Method == http.MethodOptions && r.Header.Get("Access-Control-Request-Method") != ""
}

func answerPreflight(w http.ResponseWriter) {
	w.Header().Set("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
	w.Header().Set("Access-Control-Allow-Headers", "Authorization, Content-Type, If-None-Match")
	w.Header().Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
}

// setSafetyHeaders lets the allowed origins frame a public page, and no others. In a frame, the page uses no token.
func (g guard) setSafetyHeaders(reply http.Header) {
	framers := "'none'"
	if g.anonymous == public && len(g.origins) > 0 {
		framers = strings.Join(g.origins, " ")
	}
	reply.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; "+
		"img-src 'self' blob: data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors "+framers)
	reply.Set("X-Content-Type-Options", "nosniff")
	reply.Set("Referrer-Policy", "no-referrer")
	reply.Set("Cross-Origin-Opener-Policy", "same-origin")
	reply.Set("Cache-Control", "no-store")
}

// admit notes who a caller is, and says why that is not enough for a route.
func (g guard) admit(c *call, request *http.Request, r route) error {
	c.access = g.anonymous
	// Other schemes are left to a proxy, which may ask for a password of its own.
	scheme, token, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "Bearer") {
		c.access = g.accessOf(strings.TrimSpace(token))
		c.trusted = c.access > nothing
		if !c.trusted && r.needs > nothing {
			return failure(http.StatusUnauthorized, "the token is wrong")
		}
	} else if r.takesPass && g.isPass(request.URL.Query().Get("pass")) {
		c.access = public
		c.trusted = true
	}
	switch {
	case c.access >= r.needs:
		return nil
	case c.access == read:
		return failure(http.StatusForbidden, "the read token cannot change anything")
	}
	return failure(http.StatusUnauthorized, "this needs the server's token, as the header Authorization: Bearer TOKEN")
}

func (g guard) accessOf(token string) (granted access) {
	given := digest(token)
	for level, known := range g.digests {
		if hmac.Equal(given, known) {
			granted = level
		}
	}
	return granted
}

func (g guard) isPass(given string) (valid bool) {
	for _, pass := range g.passes {
		valid = hmac.Equal([]byte(given), []byte(pass)) || valid
	}
	return valid
}

// StoredToken returns the token in a file, which it makes, for its owner alone, if there is none.
func StoredToken(path string) (string, error) {
	stored, err := os.ReadFile(path)
	if err == nil {
		stored, _, err = transform.Bytes(toUTF8(), stored)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("reading the token: %w; or set HUEDEX_TOKEN", err)
	}
	if token := strings.TrimSpace(string(stored)); token != "" {
		return token, nil
	}
	token := rand.Text()
	_ = os.Remove(path) // an empty file would keep its mode
	file, err := createPrivate(path)
	if err == nil {
		_, err = file.WriteString(token + "\n")
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return "", fmt.Errorf("saving the token: %w; or set HUEDEX_TOKEN", err)
	}
	return token, nil
}
