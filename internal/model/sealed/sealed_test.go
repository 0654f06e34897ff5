package sealed

import (
	"crypto/rand"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

func TestOnlyTheAskersKeyOpensAnAnswerThatFits(t *testing.T) {
	g := NewWithT(t)
	key, _ := NewKey()
	other, _ := NewKey()
	public, text := key.PublicKey().Bytes(), strings.Repeat("manifest ", 1<<20)
	answer, err := Seal(public, text)
	g.Expect(err).NotTo(HaveOccurred())
	var opened string
	g.Expect(Open(other, answer, &opened)).NotTo(Succeed())
	g.Expect(Open(key, answer, &opened)).To(Succeed())
	g.Expect(opened).To(Equal(text))

	noise := make([]byte, v1alpha1.MaxAnswerBytes)
	_, _ = rand.Read(noise)
	g.Expect(Seal(public, noise)).Error().To(MatchError(ErrTooLarge))
	g.Expect(Seal(public, text+text)).Error().To(MatchError(ErrTooLarge))
	g.Expect(Seal(public[1:], "")).Error().To(MatchError(ContainSubstring("no X25519 key")))
}
