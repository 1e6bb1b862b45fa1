package simdgen

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

type set = map[string]bool

// allocate gives each virtual register a real one, and returns the lines of assembly.
// It colors greedily, and prefers the color that makes a move unnecessary.
func allocate(code []instruction) (lines []string, err error) {
	conflicts := findConflicts(code)
	partners := map[string][]string{}
	usesGlobals := false
	for _, line := range code {
		usesGlobals = usesGlobals || strings.Contains(line.text, "(SB)")
		if line.isMove {
			to, from := line.writes[0], line.reads[0]
			partners[to] = append(partners[to], from)
			partners[from] = append(partners[from], to)
		}
	}
	chosen := map[string]string{}
	for _, line := range code {
		text := virtualRegister.ReplaceAllStringFunc(line.text, func(mention string) string {
			letter, register, _ := strings.Cut(mention, "@")
			if chosen[register] == "" {
				var choices []string
				for _, partner := range connected(register, partners) {
					choices = append(choices, chosen[partner])
				}
				choices = append(choices, realRegisters(letter == "R", usesGlobals)...)
				for other := range conflicts[register] {
					choices = slices.DeleteFunc(choices, func(c string) bool { return c == chosen[other] })
				}
				chosen[register] = cmp.Or(choices...)
				if chosen[register] == "" {
					err = fmt.Errorf("%s: no register is free at %q; Spill a value", kernel.name, line.text)
				}
			}
			return strings.TrimPrefix(letter, "R") + chosen[register]
		})
		if !line.isMove || chosen[line.writes[0]] != chosen[line.reads[0]] {
			lines = append(lines, text)
		}
	}
	return lines, err
}

// connected returns the registers that moves link to one, nearest first.
func connected(register string, partners map[string][]string) []string {
	found := []string{register}
	for i := 0; i < len(found); i++ {
		for _, partner := range partners[found[i]] {
			if !slices.Contains(found, partner) {
				found = append(found, partner)
			}
		}
	}
	return found
}

// realRegisters returns the names of the general registers, or the numbers of the vector ones.
func realRegisters(general, usesGlobals bool) (names []string) {
	switch {
	case !general:
		for number := range either(16, 32) {
			names = append(names, fmt.Sprint(number))
		}
		return names
	case arm:
		// The platform owns R18, and Go those from R27 on.
		return strings.Fields("R0 R1 R2 R3 R4 R5 R6 R7 R8 R9 R10 R11 R12 R13 R14 R15 R16 R17 " +
			"R19 R20 R21 R22 R23 R24 R25 R26")
	case usesGlobals:
		// In a plugin, R15 is overwritten to reach a global.
		return strings.Fields("AX CX DX BX SI DI R8 R9 R10 R11 R12 R13 R14 BP")
	}
	return strings.Fields("AX CX DX BX SI DI R8 R9 R10 R11 R12 R13 R14 R15 BP")
}

// findConflicts returns, for each register, those that hold a value at the same time.
func findConflicts(code []instruction) map[string]set {
	conflicts, liveAt := map[string]set{}, map[string]set{}
	for _, line := range code {
		for _, register := range line.writes {
			conflicts[register] = set{}
		}
	}
	for changed := true; changed; {
		changed = false
		live := set{}
		for _, line := range slices.Backward(code) {
			mnemonic, target, _ := strings.Cut(line.text, " ")
			if mnemonic == "JMP" || mnemonic == "RET" {
				clear(live)
			}
			maps.Copy(live, liveAt[target])
			for _, register := range line.writes {
				delete(live, register)
				for other := range live {
					conflicts[register][other] = true
					conflicts[other][register] = true
				}
			}
			for _, register := range line.reads {
				live[register] = true
			}
			label, isLabel := strings.CutSuffix(line.text, ":")
			if isLabel && len(live) > len(liveAt[label]) {
				liveAt[label] = maps.Clone(live)
				changed = true
			}
		}
	}
	return conflicts
}
