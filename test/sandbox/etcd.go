package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

// Plant stores custom resources, as JSON by their keys, straight into the sandbox's etcd: past validation and admission,
// and many times faster. A key is GROUP/RESOURCE/NAMESPACE/NAME. One call takes up to 128 objects and 1.5 MiB.
func (c *Cluster) Plant(ctx context.Context, objects map[string][]byte) error {
	var puts []any
	for key, object := range objects {
		puts = append(puts, map[string]any{"requestPut": map[string][]byte{"key": []byte("/registry/" + key), "value": object}})
	}
	body, err := json.Marshal(map[string]any{"success": puts})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.controlPlane.Etcd.URL.JoinPath("v3/kv/txn").String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("writing to etcd: %s: %s", response.Status, answer)
	}
	return err
}
