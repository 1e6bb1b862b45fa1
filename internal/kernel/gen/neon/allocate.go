package neon

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// firstVirtual is the least number that stands for a vector register yet to be chosen.
const firstVirtual = 100

var vectorName = regexp.MustCompile(`\b[vVFbhsd](\d+)\b`)

// allocate gives each virtual register a real one that the lines do not name. It
// holds that from its first mention to its last, and through any loop that it enters.
func allocate(lines []string) ([]string, error) {
	first, last, labels := map[uint32]int{}, map[uint32]int{}, map[string]int{}
	var busyUntil [32]int
	for i, line := range lines {
		for _, match := range vectorName.FindAllStringSubmatch(line, -1) {
			v := number(match[1])
			if _, seen := first[v]; !seen {
				first[v] = i
			}
			if last[v] = i; v < uint32(len(busyUntil)) {
				busyUntil[v] = len(lines)
			}
		}
		if label, isLabel := strings.CutSuffix(line, ":"); isLabel {
			labels[label] = i
		} else if start, jumpsBack := labels[line[strings.LastIndex(line, " ")+1:]]; jumpsBack {
			for v := range last {
				if first[v] < start && last[v] > start {
					last[v] = i
				}
			}
		}
	}
	var err error
	chosen, allocated := map[uint32]int{}, make([]string, len(lines))
	for i, line := range lines {
		allocated[i] = vectorName.ReplaceAllStringFunc(line, func(name string) string {
			v := number(name[1:])
			if v < firstVirtual {
				return name
			}
			if _, known := chosen[v]; !known {
				free := slices.IndexFunc(busyUntil[:], func(until int) bool { return until <= i })
				if free < 0 {
					err = errors.New(line + ": no vector register is free")
					return name
				}
				chosen[v], busyUntil[free] = free, last[v]
			}
			return name[:1] + strconv.Itoa(chosen[v])
		})
	}
	return allocated, err
}
