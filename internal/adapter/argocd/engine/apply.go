package engine

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/cli-runtime/pkg/printers"
	"k8s.io/cli-runtime/pkg/resource"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/rest"
	"k8s.io/kubectl/pkg/cmd/apply"
	"k8s.io/kubectl/pkg/cmd/delete"
	cmdutil "k8s.io/kubectl/pkg/cmd/util"
	"k8s.io/kubectl/pkg/util/openapi"
)

// schemaGetter implements openapi.OpenAPIResourcesGetter.
type schemaGetter func() (openapi.Resources, error)

func (get schemaGetter) OpenAPISchema() (openapi.Resources, error) { return get() }

// canApply is false for what only gitops-engine's own apply can do.
func (w *writer) canApply(object *unstructured.Unstructured, dryRun cmdutil.DryRunStrategy, serverSide bool) bool {
	kind := object.GroupVersionKind()
	_, known := w.cluster.resources[kind]
	// gitops-engine runs `auth reconcile` before it applies RBAC. Newer releases leave that out of a server-side apply.
	reconciles := kind.Group == rbacv1.GroupName && (!serverSide || !w.config.release.has(plainServerSideApply))
	return known && !reconciles && !object.IsList() && dryRun != cmdutil.DryRunServer
}

// apply runs kubectl's apply with the options that gitops-engine gives it, but with the kinds and the schema that the
// engine already has. gitops-engine would load both anew for each wave, at many times the cost of the apply.
func (w *writer) apply(object *unstructured.Unstructured, dryRun cmdutil.DryRunStrategy, force, serverSide bool, manager string) (string, error) {
	objects, err := w.load(object)
	if err != nil {
		return "", errors.New(tidy(err.Error()))
	}
	var out, warnings bytes.Buffer
	streams := genericiooptions.IOStreams{In: &bytes.Buffer{}, Out: &out, ErrOut: &warnings}
	options := &apply.ApplyOptions{
		IOStreams: streams, PrintFlags: apply.NewApplyFlags(streams).PrintFlags, Recorder: genericclioptions.NoopRecorder{},
		VisitedUids: sets.Set[types.UID]{}, VisitedNamespaces: sets.Set[string]{},
		Overwrite: true, OpenAPIPatch: true, OpenAPIGetter: w.schema,
		ServerSideApply: serverSide, ForceConflicts: serverSide, FieldManager: manager, DryRunStrategy: dryRun,
	}
	options.SetObjects(objects)
	options.ToPrinter = func(operation string) (printers.ResourcePrinter, error) {
		options.PrintFlags.NamePrintFlags.Operation = operation
		return cmdutil.PrintFlagsWithDryRunStrategy(options.PrintFlags, dryRun).ToPrinter()
	}
	if options.DeleteOptions, err = delete.NewDeleteFlags("").ToOptions(nil, streams); err != nil {
		return "", err
	}
	options.DeleteOptions.ForceDeletion = force
	if err := options.Validate(); err != nil {
		return "", errors.New("error validating options: " + err.Error())
	}
	if err := options.Run(); err != nil {
		return "", errors.New(tidy(err.Error()))
	}
	said := []string{strings.TrimSpace(out.String()), strings.TrimSpace(warnings.String())}
	return strings.Join(slices.DeleteFunc(said, func(text string) bool { return text == "" }), ". "), nil
}

// load reads an object as kubectl would from a file. That checks its metadata, and fits its namespace to its scope.
func (w *writer) load(object *unstructured.Unstructured) ([]*resource.Info, error) {
	manifest, err := object.MarshalJSON()
	if err != nil {
		return nil, err
	}
	kind, mapper, scope := object.GroupVersionKind(), meta.NewDefaultRESTMapper(nil), meta.RESTScopeRoot
	api := w.cluster.resources[kind]
	if api.Namespaced {
		scope = meta.RESTScopeNamespace
	}
	mapper.AddSpecific(kind, kind.GroupVersion().WithResource(api.Name), kind.GroupVersion().WithResource(strings.ToLower(kind.Kind)), scope)
	return resource.NewBuilder(clients{w, mapper}).Unstructured().ContinueOnError().
		NamespaceParam(object.GetNamespace()).DefaultNamespace().Stream(bytes.NewReader(manifest), "manifest").Flatten().Do().Infos()
}

// clients implements resource.RESTClientGetter.
type clients struct {
	*writer
	mapper meta.RESTMapper
}

func (c clients) ToRESTConfig() (*rest.Config, error) {
	return c.gate.whileLeading(c.cluster.writer), nil
}

func (c clients) ToRESTMapper() (meta.RESTMapper, error) { return c.mapper, nil }

func (c clients) ToDiscoveryClient() (discovery.CachedDiscoveryInterface, error) {
	return memory.NewMemCacheClient(c.cluster.discovery), nil
}

// clutter is what gitops-engine cuts from kubectl's errors, in its order: the file's name, the object, and the patch.
var clutter = []*regexp.Regexp{
	regexp.MustCompile(`^(error: )?(error validating|error when creating) "\S+": `),
	regexp.MustCompile(`map\[.*\]`),
	regexp.MustCompile(`(?s)^error when applying patch:.*\nfor: "\S+": `),
}

func tidy(message string) string {
	message = strings.TrimSpace(message)
	for _, pattern := range clutter {
		message = pattern.ReplaceAllString(message, "")
	}
	return message
}
