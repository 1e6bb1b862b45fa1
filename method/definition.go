package method

import (
	"fmt"
	"slices"
	"strings"
)

// Definition is a method before its options are set.
type Definition struct {
	Name string
	// Summary is one line on what the method is for.
	Summary string
	// Raw names what [Score.Raw] holds.
	Raw RawKind
	// Options are in the order in which a spec lists them.
	Options []Option
	// AlsoIndexed are the specs that a new index stores besides the default form.
	AlsoIndexed []string
	// New builds the method. Every option has a value, which is one of its
	// Choices unless the option is Open.
	New func(options map[string]string) (Method, error)
}

// CheckDefinitions says why some definitions cannot be used together.
func CheckDefinitions(definitions []Definition) error {
	for i, d := range definitions {
		sameName := func(other Definition) bool { return other.Name == d.Name }
		noChoices := func(option Option) bool { return len(option.Choices) == 0 }
		switch {
		case d.Name == "" || strings.Trim(d.Name, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "":
			return specErrorf("a method's name must be lowercase letters, digits, - or _, unlike %q", d.Name)
		case slices.ContainsFunc(definitions[:i], sameName):
			return specErrorf("two methods are named %s", d.Name)
		case d.New == nil:
			return specErrorf("the method %s has no New", d.Name)
		case slices.ContainsFunc(d.Options, noChoices):
			return specErrorf("each option of %s needs a first choice, which is its default", d.Name)
		}
	}
	return nil
}

// RawKind is the name of a paper's own measure, or empty for a method that has none.
type RawKind string

// The papers' measures.
const (
	Distance   RawKind = "distance"
	Similarity RawKind = "similarity"
)

// Option is one key of a spec.
type Option struct {
	Name    string
	Summary string
	// Choices are the usual values. The first is the default.
	Choices []string
	// Open allows other values, which New must check.
	Open bool
}

// Configured is a method as a spec names it.
type Configured struct {
	Method
	// Spec is the shortest way to write it: options at their defaults are left out.
	Spec string
	Raw  RawKind

	parts []Part
}

// SpecError says what is wrong with a spec, and what would be valid.
type SpecError struct{ message string }

func (e *SpecError) Error() string { return e.message }

func specErrorf(format string, args ...any) error { return &SpecError{fmt.Sprintf(format, args...)} }

// Parse builds the method that a spec names, out of the given definitions. A spec
// is name[:key=value,...], such as "cumhist:bins=8x2x2,metric=linf".
func Parse(spec string, definitions ...Definition) (Configured, error) {
	if strings.Contains(spec, "+") {
		return Configured{}, specErrorf("%q combines methods, which only a search or an evaluation can do", spec)
	}
	name, settings, _ := strings.Cut(strings.ToLower(spec), ":")
	name = strings.TrimSpace(name)
	names := make([]string, len(definitions))
	for i, definition := range definitions {
		if definition.Name == name {
			return definition.configure(settings)
		}
		names[i] = definition.Name
	}
	return Configured{}, specErrorf("unknown method %q; the methods are %s", name, strings.Join(names, ", "))
}

func (d Definition) configure(settings string) (Configured, error) {
	values := map[string]string{}
	for setting := range strings.SplitSeq(settings, ",") {
		if strings.TrimSpace(setting) == "" {
			continue
		}
		key, value, _ := strings.Cut(setting, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		if err := d.checkSetting(key, value); err != nil {
			return Configured{}, err
		}
		if _, repeated := values[key]; repeated {
			return Configured{}, specErrorf("%s: option %s is given twice", d.Name, key)
		}
		values[key] = value
	}
	var changed []string
	for _, option := range d.Options {
		if value, given := values[option.Name]; !given {
			values[option.Name] = option.Choices[0]
		} else if value != option.Choices[0] {
			changed = append(changed, option.Name+"="+value)
		}
	}
	m, err := d.New(values)
	if err != nil {
		return Configured{}, specErrorf("%s: %v", d.Name, err)
	}
	return Configured{Method: m, Spec: strings.TrimSuffix(d.Name+":"+strings.Join(changed, ","), ":"), Raw: d.Raw}, nil
}

func (d Definition) checkSetting(key, value string) error {
	names := make([]string, len(d.Options))
	for i, option := range d.Options {
		names[i] = option.Name
		switch {
		case option.Name != key:
		case slices.Contains(option.Choices, value), option.Open && value != "":
			return nil
		default:
			return specErrorf("%s: %s cannot be %q; use %s", d.Name, key, value, strings.Join(option.Choices, ", "))
		}
	}
	if len(names) == 0 {
		return specErrorf("%s has no options, but got %q", d.Name, key)
	}
	return specErrorf("%s has no option %q; its options are %s", d.Name, key, strings.Join(names, ", "))
}
