package cli

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/huedex/huedex"
)

// logInterval is the time between lines of progress when there is no terminal for a bar.
const logInterval = 30 * time.Second

// meter shows progress on standard error, with the rate and the time left.
type meter struct {
	bar     *progressbar.ProgressBar
	lastLog time.Time
}

func newMeter() *meter { return &meter{lastLog: time.Now()} }

func (m *meter) show(progress huedex.Progress) {
	switch {
	case !isTerminal(os.Stderr):
		if time.Since(m.lastLog) >= logInterval {
			m.lastLog = time.Now()
			tell("%s of %s done", number(progress.Done), number(progress.Total))
		}
		return
	case m.bar == nil && progress.Done == progress.Total:
		return
	case m.bar == nil:
		m.bar = progressbar.NewOptions(progress.Total+1,
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetWidth(24), progressbar.OptionShowCount(),
			progressbar.OptionShowIts(), progressbar.OptionSetItsString("pictures"), progressbar.OptionThrottle(90*time.Millisecond))
	}
	// A full bar would end for good, though more files may still be found.
	m.bar.ChangeMax(max(progress.Total, progress.Done+1))
	_ = m.bar.Set(progress.Done)
}

// clear removes the bar, so that a message can follow.
func (m *meter) clear() {
	if m.bar != nil {
		_ = m.bar.Clear()
	}
	m.bar, m.lastLog = nil, time.Now()
}
