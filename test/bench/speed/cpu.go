package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// tick is the unit of times in Linux's /proc.
const tick = 10 * time.Millisecond

// logName matches the file to which the sandbox sends a program's output. It tells Argo CD's programs apart.
var logName = regexp.MustCompile(`^(.+)-\d+\.log$`)

// cpuTimes returns the CPU time so far of each program that this one has started, with that of their ended children.
// It is empty on any system but Linux.
func cpuTimes() map[string]time.Duration {
	times, self := map[string]time.Duration{}, strconv.Itoa(os.Getpid())
	files, _ := filepath.Glob("/proc/[0-9]*/stat") // The pattern is valid.
	for _, file := range files {
		stat, _ := os.ReadFile(file) // The process may have ended.
		_, rest, _ := strings.Cut(string(stat), "(")
		program, rest, _ := strings.Cut(rest, ") ")
		fields := strings.Fields(rest)
		if len(fields) < 15 || fields[1] != self {
			continue
		}
		output, _ := os.Readlink(filepath.Join(filepath.Dir(file), "fd", "1"))
		if match := logName.FindStringSubmatch(filepath.Base(output)); match != nil {
			program = match[1]
		}
		for _, field := range fields[11:15] {
			ticks, _ := strconv.Atoi(field)
			times[program] += time.Duration(ticks) * tick
		}
	}
	return times
}

func cpuSince(before map[string]time.Duration) map[string]time.Duration {
	times := cpuTimes()
	for program := range times {
		times[program] -= before[program]
	}
	return times
}
