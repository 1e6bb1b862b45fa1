package neon

import (
	"debug/elf"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The GNU assembler must agree on every opcode, and on every instruction in the kernels.
func TestEncodingsMatchTheGNUAssembler(t *testing.T) {
	assembler, err := exec.LookPath("aarch64-linux-gnu-as")
	if err != nil {
		t.Skip(err)
	}
	var lines []string
	for _, f := range families {
		for mnemonic := range f.opcodes {
			if lines = append(lines, mnemonic+" "+f.examples[0]); f.examples[1] != "" {
				lines = append(lines, mnemonic+"2 "+f.examples[1])
			}
		}
	}
	kernels, _ := filepath.Glob("../../*_arm64.s")
	for _, kernel := range kernels {
		text, err := os.ReadFile(kernel)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`WORD \S+ // (.*)`).FindAllSubmatch(text, -1) {
			lines = append(lines, string(match[1]))
		}
	}
	path := filepath.Join(t.TempDir(), "all.o")
	command := exec.CommandContext(t.Context(), assembler, "-o", path)
	command.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	object, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer object.Close()
	code, err := object.Section(".text").Data()
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range lines {
		want := binary.LittleEndian.Uint32(code[4*i:])
		if got, err := encode(line); err != nil || got != want {
			t.Errorf("%s: got %08x (%v), want %08x", line, got, err, want)
		}
	}
}

func TestUnknownInstructionsAreRefused(t *testing.T) {
	for _, line := range []string{"nop", "udot v0.4s, v1.16b, v2.16b", "add v32.4s, v1.4s, v2.4s", "add d0, d1, d2", "mul v0.4s, v1.4s, v2.s[1]"} {
		if word, err := encode(line); err == nil {
			t.Errorf("%s gives %08x", line, word)
		}
	}
}
