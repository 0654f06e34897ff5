package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"syncjob.argoproj.io/syncjob/internal/adapter/argocd/engine"
)

// engineOptions are the flags of --executor=engine.
type engineOptions struct {
	engine.Options
	applier string
	set     *pflag.FlagSet
}

func (o *engineOptions) flags() *pflag.FlagSet {
	f := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.SortFlags = false
	f.StringVar(&o.applier, "applier-service-account", "syncjob-applier", "[NAMESPACE/]NAME of the account that applies in the controller's own cluster. The default namespace is Argo CD's.")
	f.DurationVar(&o.WaveDelay, "wave-delay", 2*time.Second, "Pause after a sync wave, before its health is judged.")
	o.set = f
	return f
}

// checkUnused refuses flags that were given without the one that they belong to.
func checkUnused(set *pflag.FlagSet, needed string) (err error) {
	set.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && "--"+flag.Name != needed {
			err = fmt.Errorf("--%s has no effect without %s", flag.Name, needed)
		}
	})
	return err
}

func (o *engineOptions) complete(argoCDNamespace string) error {
	namespace, name, qualified := strings.Cut(o.applier, "/")
	if !qualified {
		namespace, name = argoCDNamespace, namespace
	}
	o.Applier = types.NamespacedName{Namespace: namespace, Name: name}
	switch {
	case o.RepoServer.Address == "":
		return errors.New("--executor=engine needs --repo-server as host:port, such as argocd-repo-server:8081")
	case len(validation.IsDNS1123Label(namespace))+len(validation.IsDNS1123Subdomain(name)) > 0:
		return fmt.Errorf("--applier-service-account: %q is not NAME or NAMESPACE/NAME", o.applier)
	case o.WaveDelay < 0:
		return errors.New("--wave-delay must not be negative")
	}
	return nil
}
