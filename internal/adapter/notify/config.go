// Package notify says which events a run owes to the operator's webhooks, and delivers them.
package notify

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"
	goyaml "sigs.k8s.io/yaml/goyaml.v2"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

const (
	maxConfigBytes = 1 << 20
	maxReceivers   = 20
	maxNameLength  = 40
	// minSecretLength is 24 bytes in base64, the least that Standard Webhooks allows.
	minSecretLength = 32
)

// Format is the shape of a request's body.
type Format string

// The formats.
const (
	CloudEvents Format = "cloudevents"
	Slack       Format = "slack"
)

type config struct {
	Cluster   string           `json:"cluster"`
	Receivers []receiverConfig `json:"receivers"`
}

type receiverConfig struct {
	Name       string             `json:"name"`
	URL        string             `json:"url"`
	Secret     string             `json:"secret"`
	Format     Format             `json:"format"`
	Events     []Type             `json:"events"`
	Phases     []v1alpha1.Phase   `json:"phases"`
	Namespaces []string           `json:"namespaces"`
	Selector   string             `json:"selector"`
	RetryFor   *v1alpha1.Duration `json:"retryFor"`
}

// Receiver is a webhook, and what it is to be told.
type Receiver struct {
	Name string

	cluster string
	// url may hold a token, as Slack's does, and so is in no error or log.
	url        string
	signer     *standardwebhooks.Webhook
	format     Format
	events     []Type
	phases     []v1alpha1.Phase
	namespaces []string
	selector   labels.Selector
	retryFor   time.Duration
}

// Receivers are all that the operator has configured.
type Receivers []*Receiver

// Load reads a configuration file.
func Load(path string) (Receivers, error) {
	file, err := os.Open(path) //nolint:gosec // The operator names it.
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxConfigBytes+1))
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

// Parse reads a configuration.
func Parse(data []byte) (Receivers, error) {
	var c config
	if len(data) > maxConfigBytes {
		return nil, errors.New("the file is larger than 1 MiB")
	}
	if err := decodeOne(data, &c); err != nil {
		return nil, err
	}
	if len(c.Receivers) == 0 || len(c.Receivers) > maxReceivers {
		return nil, fmt.Errorf("receivers must have 1 to %d entries, and has %d", maxReceivers, len(c.Receivers))
	}
	if c.Cluster != "" && len(validation.IsDNS1123Subdomain(c.Cluster)) > 0 {
		return nil, fmt.Errorf("cluster: %q must be a name of small letters, digits, dots and dashes", c.Cluster)
	}
	var all Receivers
	for i, entry := range c.Receivers {
		receiver, err := entry.receiver(c.Cluster)
		if err == nil && slices.ContainsFunc(all, func(other *Receiver) bool { return other.Name == entry.Name }) {
			err = fmt.Errorf("name: %q is given twice", entry.Name)
		}
		if err != nil {
			return nil, fmt.Errorf("receivers[%d].%w", i, err)
		}
		all = append(all, receiver)
	}
	return all, nil
}

// decodeOne refuses a second document, whose receivers would otherwise be left out in silence.
func decodeOne(data []byte, c *config) error {
	documents := goyaml.NewDecoder(bytes.NewReader(data))
	for seen := 0; ; {
		var document any
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			return yaml.UnmarshalStrict(data, c)
		} else if err != nil {
			return err
		}
		if seen++; seen > 1 && document != nil {
			return errors.New("the file has more than one YAML document; put all receivers in one list")
		}
	}
}

func (c receiverConfig) receiver(cluster string) (*Receiver, error) {
	r := &Receiver{
		Name: c.Name, cluster: cluster, url: strings.TrimSpace(c.URL), format: cmp.Or(c.Format, CloudEvents),
		events: c.Events, phases: c.Phases, namespaces: c.Namespaces, retryFor: c.RetryFor.Or(24 * time.Hour),
	}
	if r.format == Slack {
		r.retryFor = c.RetryFor.Or(time.Hour) // People have no use for yesterday's news.
	}
	var err error
	if r.selector, err = labels.Parse(c.Selector); err != nil {
		return nil, fmt.Errorf("selector: %w", err)
	}
	if secret := strings.TrimSpace(c.Secret); secret != "" || r.format == CloudEvents {
		if r.signer, err = standardwebhooks.NewWebhook(secret); err != nil || len(strings.TrimPrefix(secret, "whsec_")) < minSecretLength {
			return nil, errors.New("secret: must be at least 24 bytes in base64, as from `openssl rand -base64 32`")
		}
	}
	return r, cmp.Or(r.check(), r.checkFilters())
}

func (r *Receiver) check() error {
	switch target, err := url.Parse(r.url); {
	case len(r.Name) > maxNameLength || len(validation.IsDNS1123Label(r.Name)) > 0:
		return fmt.Errorf("name: %q must be 1 to %d small letters, digits and dashes", r.Name, maxNameLength)
	case err != nil || (target.Scheme != "http" && target.Scheme != "https") || target.Hostname() == "":
		return errors.New("url: must begin with http:// or https://, and have a host")
	case r.format != CloudEvents && r.format != Slack:
		return fmt.Errorf("format: %q is neither cloudevents nor slack", r.format)
	case r.retryFor < time.Second:
		return errors.New("retryFor: must be at least 1s")
	default:
		return nil
	}
}

func (r *Receiver) checkFilters() error {
	return cmp.Or(
		checkList("events", r.events, "started, approval, review or finished", func(t Type) bool {
			return slices.Contains([]Type{Started, Approval, Review, Finished}, t)
		}),
		checkList("phases", r.phases, "Succeeded, Failed, TimedOut or Cancelled", v1alpha1.Phase.Finished),
		checkList("namespaces", r.namespaces, "the name of a namespace", func(name string) bool { return len(validation.IsDNS1123Label(name)) == 0 }),
	)
}

func checkList[T ~string](field string, list []T, want string, valid func(T) bool) error {
	if list != nil && len(list) == 0 {
		return fmt.Errorf("%s: is empty; leave it out to mean all", field)
	}
	for _, entry := range list {
		if !valid(entry) {
			return fmt.Errorf("%s: %q is not %s", field, entry, want)
		}
	}
	return nil
}
