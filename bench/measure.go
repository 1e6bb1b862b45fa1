package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"
)

// samples are measurements in milliseconds.
type samples []float64

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1e3 }

// time adds the duration of a call.
func (s *samples) time(call func() error) error {
	start := time.Now()
	err := call()
	*s = append(*s, milliseconds(time.Since(start)))
	return err
}

// errorOf drops the result of a call that is only timed.
func errorOf[T any](_ T, err error) error { return err }

func (s samples) quantile(q float64) float64 {
	if len(s) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(s))[min(int(q*float64(len(s))), len(s)-1)]
}

func (s samples) median() float64 { return s.quantile(0.5) }

// process is what one run of a program cost.
type process struct {
	output    []byte
	wall, cpu float64
	peakMB    float64
}

func run(ctx context.Context, program string, args ...string) (process, error) {
	command := exec.CommandContext(ctx, program, args...)
	var output, messages bytes.Buffer
	command.Stdout = &output
	command.Stderr = &messages
	start := time.Now()
	if err := command.Run(); err != nil {
		return process{}, fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, messages.Bytes())
	}
	wall := time.Since(start)
	cpu := command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	return process{output.Bytes(), milliseconds(wall), milliseconds(cpu), peakMegabytes(command.ProcessState)}, nil
}

// askPeer runs a peer's command with one more argument. With no command, every figure is 0.
func askPeer(ctx context.Context, command, argument string) (figures map[string]float64, err error) {
	words := strings.Fields(command)
	if len(words) == 0 {
		return map[string]float64{}, nil
	}
	peer, err := run(ctx, words[0], append(words[1:], argument)...)
	if err == nil {
		err = json.Unmarshal(peer.output, &figures)
	}
	return figures, err
}

// ratio is ours over a peer's, or a dash when the peer was not run.
func ratio(ours, peer float64) string {
	if peer == 0 {
		return "-"
	}
	return fmt.Sprintf("%.3f×", ours/peer)
}

func (b *bench) wants(row string) bool {
	matched, _ := regexp.MatchString(b.only, row)
	return matched
}

func printHeader(cells ...string) {
	fmt.Printf("\n| %s |\n|%s\n", strings.Join(cells, " | "), strings.Repeat("---|", len(cells)))
}
