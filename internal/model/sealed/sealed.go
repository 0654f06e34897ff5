// Package sealed encrypts the answer to an ApplicationQuery, so that it passes through etcd, backups and audit logs and
// only the process that asked can read it.
package sealed

import (
	"bytes"
	"compress/gzip"
	"crypto/ecdh"
	"crypto/hpke"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"syncjob.argoproj.io/syncjob/api/v1alpha1"
)

// maxOpenBytes bounds what an answer takes in the plugin's memory.
const maxOpenBytes = 16 << 20

// ErrTooLarge means that an answer does not fit in a query.
var ErrTooLarge = fmt.Errorf("it is larger than %d KiB compressed, or %d MiB whole", v1alpha1.MaxAnswerBytes>>10, maxOpenBytes>>20)

var (
	kem     = hpke.DHKEM(ecdh.X25519())
	purpose = []byte("syncjob.argoproj.io/ApplicationQuery")
)

// NewKey returns a key for one query.
func NewKey() (hpke.PrivateKey, error) { return kem.GenerateKey() }

// Seal encodes a value for the holder of a public key.
func Seal(publicKey []byte, value any) ([]byte, error) {
	key, err := kem.NewPublicKey(publicKey)
	if err != nil {
		return nil, fmt.Errorf("spec.publicKey is no X25519 key: %w", err)
	}
	plain, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	if len(plain) > maxOpenBytes {
		return nil, ErrTooLarge
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err = packer.Write(plain)
	if err = errors.Join(err, packer.Close()); err != nil {
		return nil, err
	}
	answer, err := hpke.Seal(key, hpke.HKDFSHA256(), hpke.AES256GCM(), purpose, packed.Bytes())
	if len(answer) > v1alpha1.MaxAnswerBytes {
		return nil, ErrTooLarge
	}
	return answer, err
}

// Open decodes what Seal has made.
func Open(key hpke.PrivateKey, answer []byte, into any) error {
	packed, err := hpke.Open(key, hpke.HKDFSHA256(), hpke.AES256GCM(), purpose, answer)
	if err != nil {
		return err
	}
	plain, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err
	}
	return json.NewDecoder(io.LimitReader(plain, maxOpenBytes)).Decode(into)
}
