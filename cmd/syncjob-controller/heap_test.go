package main

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestTheCollectorsPace(t *testing.T) {
	for live, percent := range map[uint64]int{0: 200, 10 << 20: 200, 80 << 20: 50, 200 << 20: 20, 4 << 30: 20} {
		NewWithT(t).Expect(gcPercent(live)).To(Equal(percent), "with %d bytes live", live)
	}
}
