package v1alpha1

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	link        = regexp.MustCompile(`\]\(([^)#]*)#?([^)]*)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

// pages returns the text of each page of the docs, by its path.
func pages(g *WithT) map[string]string {
	texts := map[string]string{}
	for _, pattern := range []string{"../../*.md", "../../docs/*.md"} {
		paths, err := filepath.Glob(pattern)
		g.Expect(paths, err).NotTo(BeEmpty())
		for _, path := range paths {
			text, err := os.ReadFile(path)
			g.Expect(err).NotTo(HaveOccurred())
			texts[path] = string(text)
		}
	}
	return texts
}

func TestEveryLinkInTheDocsResolves(t *testing.T) {
	all, anchors := pages(NewWithT(t)), map[string][]string{}
	for path, text := range all {
		all[path] = codeBlock.ReplaceAllString(text, "")
		for _, title := range heading.FindAllStringSubmatch(all[path], -1) {
			anchors[path] = append(anchors[path], strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
		}
	}
	for path, text := range all {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target, anchor := path, match[2]
			if strings.Contains(match[1], "://") {
				continue
			} else if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); err != nil || (anchor != "" && !slices.Contains(anchors[target], anchor)) {
				t.Errorf("%s: the link to %s#%s leads nowhere", path, match[1], anchor)
			}
		}
	}
}

// An example is a whole object of ours, or only the spec of one.
func TestEveryExampleInTheDocsDecodesStrictly(t *testing.T) {
	g, scheme := NewWithT(t), runtime.NewScheme()
	g.Expect(AddToScheme(scheme)).To(Succeed())
	decode := func(document string) error {
		_, _, err := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer().Decode([]byte(document), nil, nil)
		return err
	}
	header, examples := "apiVersion: "+GroupVersion.String()+"\n", 0
	for path, text := range pages(g) {
		for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
			for document := range strings.SplitSeq(block[2], "\n---\n") {
				var errs []error
				switch {
				case strings.HasPrefix(document, header):
					errs = append(errs, decode(document))
				case strings.HasPrefix(document, "spec:"):
					for _, kind := range []string{"ApplicationSync", "ApplicationSyncSequence", "ApplicationWriteBack", "ApplicationSyncPolicy"} {
						errs = append(errs, decode(header+"kind: "+kind+"\n"+document))
					}
				default:
					continue
				}
				if examples++; !slices.Contains(errs, nil) {
					t.Errorf("%s: %v in:\n%s", path, errors.Join(errs...), document)
				}
			}
		}
	}
	g.Expect(examples).To(BeNumerically(">", 10))
}
