package argocd

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"
)

// Key makes digests against which nobody without it can try a guess. An installation has one. The zero Key is for
// whoever has none, such as the plugin.
type Key struct {
	// id begins each of its digests.
	id string
	// sum holds the secret where no log or message can print it.
	sum func(parts ...any) string
}

// NewKey returns the Key that a secret gives.
func NewKey(secret []byte) Key {
	sum := func(parts ...any) string {
		mac := hmac.New(sha256.New, secret)
		_ = json.NewEncoder(mac).Encode(parts)
		return hex.EncodeToString(mac.Sum(nil)[:8])
	}
	return Key{id: sum()[:8] + ".", sum: sum}
}

// Digest identifies the parts, which must encode as JSON. It is empty for the zero Key. One of them should be the
// Application's UID, or guesses could be tried in another Application.
func (k Key) Digest(parts ...any) string {
	if k.sum == nil {
		return ""
	}
	return k.id + k.sum(parts...)
}

// Foreign reports whether another key has made a digest, which then says nothing. The zero Key cannot tell.
func (k Key) Foreign(digest string) bool { return Keyed(digest) && !strings.HasPrefix(digest, k.id) }

// Keyed reports whether a digest was made with any key.
func Keyed(digest string) bool { return strings.Contains(digest, ".") }
