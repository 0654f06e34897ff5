package cli

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// parsed is a flag whose text a function takes.
type parsed struct {
	kind string
	set  func(string) error
}

func (p parsed) Type() string { return p.kind }

func (p parsed) String() string { return "" }

// Set refuses empty text, which is what an unset variable in a script gives. Taken as "not given", it would widen a sync.
func (p parsed) Set(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("it is empty")
	}
	return p.set(text)
}

// into returns a flag that stores what parse makes of its text.
func into[T any](kind string, target *T, parse func(string) (T, error)) pflag.Value {
	return parsed{kind, func(text string) (err error) {
		*target, err = parse(text)
		return err
	}}
}

// optional is into for a field that is nil unless it is given.
func optional[T any](kind string, target **T, parse func(string) (T, error)) pflag.Value {
	return into(kind, target, func(text string) (*T, error) {
		value, err := parse(text)
		return &value, err
	})
}

// repeated is into for a flag that may be given several times.
func repeated[T any](kind string, target *[]T, parse func(string) (T, error)) pflag.Value {
	return parsed{kind, func(text string) error {
		value, err := parse(text)
		*target = append(*target, value)
		return err
	}}
}

// listed is repeated for values that may also be separated by commas.
func listed[T any](kind string, target *[]T, parse func(string) (T, error)) pflag.Value {
	return parsed{kind, func(text string) (err error) {
		for part := range strings.SplitSeq(text, ",") {
			err = cmp.Or(err, repeated(kind, target, parse).Set(part))
		}
		return err
	}}
}

func verbatim(text string) (string, error) { return text, nil }

// nonEmpty is a flag that stores its text as it is.
func nonEmpty[T ~string](kind string, target *T) pflag.Value {
	return into(kind, target, func(text string) (T, error) { return T(text), nil })
}

// duration is a flag for a field of the API. parse is parseDuration or parseLimit.
func duration(target **v1alpha1.Duration, parse func(string) (time.Duration, error)) pflag.Value {
	return into("duration", target, func(text string) (*v1alpha1.Duration, error) {
		d, err := parse(text)
		return v1alpha1.NewDuration(d), err
	})
}

// switchFlag is a boolean flag that calls set only if it is given.
func switchFlag(flags *pflag.FlagSet, name, usage string, set func(bool)) {
	flags.VarPF(parsed{"bool", func(text string) error {
		on, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("it must be true or false")
		}
		set(on)
		return nil
	}}, name, "", usage).NoOptDefVal = "true"
}

// oneOf reads one of some words, in any letter case.
func oneOf[T ~string](choices ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		for _, choice := range choices {
			if strings.EqualFold(text, string(choice)) {
				return choice, nil
			}
		}
		return "", fmt.Errorf("it must be one of %s", strings.Join(words(choices), ", "))
	}
}

func words[T ~string](values []T) (texts []string) {
	for _, value := range values {
		texts = append(texts, string(value))
	}
	return texts
}

// choiceFlag adds a flag that takes one of some words, and completes them.
func choiceFlag[T ~string](cmd *cobra.Command, target *T, name, short, usage string, choices ...T) {
	cmd.Flags().VarP(into("string", target, oneOf(choices...)), name, short, usage+": "+strings.Join(words(choices), ", "))
	completeFlag(cmd, name, cobra.FixedCompletions(words(choices), cobra.ShellCompDirectiveNoFileComp))
}

func between(low, high int32) func(string) (int32, error) {
	return func(text string) (int32, error) {
		n, err := strconv.ParseInt(text, 10, 32)
		if err != nil || int32(n) < low || int32(n) > high {
			return 0, fmt.Errorf("it must be a whole number from %d to %d", low, high)
		}
		return int32(n), nil
	}
}

var (
	digitsOnly  = regexp.MustCompile(`^[0-9]+$`)
	leadingDays = regexp.MustCompile(`^([0-9]{1,4})d(.*)$`)
)

// parseDuration reads seconds, or a Go duration that may begin with days.
func parseDuration(text string) (time.Duration, error) {
	const longest = 9999 * 24 * time.Hour
	var days int
	if digitsOnly.MatchString(text) {
		text += "s"
	} else if match := leadingDays.FindStringSubmatch(text); match != nil {
		days, _ = strconv.Atoi(match[1]) // It has at most four digits.
		text = cmp.Or(match[2], "0s")
	}
	rest, err := time.ParseDuration(text)
	if err != nil || rest < 0 || rest > longest {
		return 0, errors.New("it must be seconds, such as 600, or a duration, such as 10m, 1h30m or 7d")
	}
	return time.Duration(days)*24*time.Hour + rest, nil
}

// parseLimit reads a duration that must not be zero, which elsewhere often means "no limit".
func parseLimit(text string) (time.Duration, error) {
	limit, err := parseDuration(text)
	if err == nil && limit < time.Millisecond {
		err = errors.New("it must be more than zero")
	}
	return limit, err
}

// parseTime reads a point in time. A duration counts from now: back if direction is -1, and forward if it is 1.
func parseTime(now time.Time, direction time.Duration) func(string) (time.Time, error) {
	return func(text string) (time.Time, error) {
		for _, layout := range []string{time.RFC3339, time.DateOnly} {
			if t, err := time.Parse(layout, text); err == nil {
				return t, nil
			}
		}
		// A bare number could be seconds, a year or a Unix time.
		if distance, err := parseDuration(text); err == nil && !digitsOnly.MatchString(text) {
			return now.Add(direction * distance), nil
		}
		return time.Time{}, errors.New("it must be a duration, such as 2h or 7d, a date in UTC, such as 2030-01-31, or a time with its zone, such as 2030-01-31T22:00:00+01:00")
	}
}

// needs refuses flags that would do nothing, because what they depend on is not met.
func needs(flags *pflag.FlagSet, met bool, what string, names ...string) error {
	for _, name := range names {
		if !met && flags.Changed(name) {
			return fmt.Errorf("--%s needs %s", name, what)
		}
	}
	return nil
}
