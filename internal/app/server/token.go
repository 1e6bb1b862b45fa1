package server

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/transform"
)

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
	if err := os.WriteFile(path, []byte(token+"\n"), 0o600); err != nil {
		return "", fmt.Errorf("saving the token: %w; or set HUEDEX_TOKEN", err)
	}
	return token, nil
}
