package simdgen

import (
	"debug/elf"
	"encoding/binary"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// neonLines returns every instruction in the project's kernels that encode has to know.
func neonLines(t *testing.T) (lines []string) {
	encoded := regexp.MustCompile(`WORD \S+ // (.*)`)
	err := filepath.WalkDir("../../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, "_arm64.s") {
			return err
		}
		text, err := os.ReadFile(path)
		for _, match := range encoded.FindAllSubmatch(text, -1) {
			lines = append(lines, string(match[1]))
		}
		return err
	})
	if err != nil || len(lines) == 0 {
		t.Fatalf("found %d instructions: %v", len(lines), err)
	}
	return lines
}

func TestEncodingsMatchTheGNUAssembler(t *testing.T) {
	assembler, err := exec.LookPath("aarch64-linux-gnu-as")
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	lines, path := neonLines(t), filepath.Join(t.TempDir(), "all.o")
	command := exec.CommandContext(t.Context(), assembler, "-o", path)
	command.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	object := must(elf.Open(path))
	defer object.Close()
	code := must(object.Section(".text").Data())
	for i, line := range lines {
		want := binary.LittleEndian.Uint32(code[4*i:])
		if got, err := encode(line); err != nil || got != want {
			t.Errorf("%s: got %08x (%v), want %08x", line, got, err, want)
		}
	}
}

func TestAnUnknownInstructionIsRefused(t *testing.T) {
	if word, err := encode("udot v0.4s, v1.16b, v2.16b"); err == nil {
		t.Errorf("got %08x", word)
	}
}
