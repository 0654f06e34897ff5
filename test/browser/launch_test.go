package browser

import (
	"os"
	"testing"

	"github.com/chromedp/chromedp"
	. "github.com/onsi/gomega"

	"syncjob.argoproj.io/syncjob/internal/front/ui"
)

func TestTheLauncherOpensTheDashboard(t *testing.T) {
	e := newRecords(t, "launch")
	d := e.serve(e.User("viewer", "syncjob-viewer").Kubeconfig)
	launcher, err := ui.WriteLauncher(d.url)
	e.Must(err)
	defer func() { e.Must(os.Remove(launcher)) }()

	tab := e.newTab()
	tab.do(chromedp.Navigate("file://" + launcher))
	// A page that is being left cannot be asked.
	e.Eventually(func() (string, error) { return chromedp.Run(tab.ctx, chromedp.Title()) }).Should(HaveSuffix(" syncjob"))
	tab.shows(".link", Equal("Live"))
	e.Expect(eval[string](tab, "location.href")).To(And(HavePrefix(d.origin), Not(ContainSubstring(d.token))))
	tab.do(chromedp.Reload())
	tab.shows(".link", Equal("Live"))
}
