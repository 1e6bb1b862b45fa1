package fetch

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// IsURL reports whether text is an http or https URL.
func IsURL(text string) bool {
	scheme, _, found := strings.Cut(text, "://")
	return found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// secretName matches the query parameters that carry credentials, such as those of signed
// links from S3, Google Cloud, Azure, CloudFront and imgix.
var secretName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)token|secret|passw|credential|signature|session|hmac|jwt|accessid|key-?(pair-)?id` +
		`|key$|auth(orization)?$|^x-(amz|goog)-|^(s|sig|pass|pwd|policy|expires|code|hash)$`)
})

// WithoutCredentials returns a URL with no user, no password and no parameter that is named
// like a secret. It works on the text, so that a URL that does not parse is cleaned too.
func WithoutCredentials(link string) string {
	scheme, rest, found := strings.Cut(link, "://")
	if !found {
		return link
	}
	rest, query, _ := strings.Cut(withoutUser(link, rest), "?")
	kept := slices.DeleteFunc(strings.Split(query, "&"), func(parameter string) bool {
		name, _, _ := strings.Cut(parameter, "=")
		return name == "" || secretName().MatchString(name)
	})
	return strings.TrimSuffix(scheme+"://"+rest+"?"+strings.Join(kept, "&"), "?")
}

// withoutUser cuts the user and password from the rest of a link after its scheme.
// In a link that does not parse, an unescaped password may reach as far as the last @.
func withoutUser(link, rest string) string {
	authority := rest
	end := strings.IndexAny(rest, "/?#")
	if _, err := url.Parse(link); end >= 0 && (err == nil || !strings.Contains(rest[:end], ":")) {
		authority = rest[:end]
	}
	return rest[strings.LastIndex(authority, "@")+1:]
}

// Shown returns a URL for a message: with no user, password or query.
func Shown(link string) string {
	if !strings.Contains(link, "://") {
		return link
	}
	shown, _, _ := strings.Cut(WithoutCredentials(link), "?")
	return shown
}
