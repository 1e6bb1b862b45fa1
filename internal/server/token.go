package server

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// StoredToken returns the token in a file, which it makes, for its owner alone, if there is none.
func StoredToken(path string) (string, error) {
	stored, err := os.ReadFile(path)
	if token := strings.TrimSpace(string(stored)); token != "" {
		return token, nil
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("reading the token: %w; or set HUEDEX_TOKEN", err)
	}
	// A file that a crash left empty keeps its mode, and is filled now.
	token := rand.Text()
	if err := os.WriteFile(path, []byte(token+"\n"), 0o600); err != nil {
		return "", fmt.Errorf("saving the token: %w; or set HUEDEX_TOKEN", err)
	}
	return token, nil
}
