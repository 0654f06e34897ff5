package control

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"syncjob.argoproj.io/syncjob/internal/decide/queue"
	"syncjob.argoproj.io/syncjob/internal/model/lifecycle"
)

// versions has the objects of one key that were read through Current, Read or ReadLive. A Store remembers no others.
type versions[T any] map[types.UID]*version[T]

// version is the newest that this process knows of one object.
type version[T any] struct {
	latest T
	// confirmed is true if this pass has read latest live, or has written it.
	confirmed bool
	// doubted is true once latest was found to be behind, or may be.
	doubted bool
	savedAt time.Time
	draft   *draft[T]
}

// draft has a status that was made of a stored one, and has yet to be written.
type draft[T any] struct{ over, next T }

func (s *Store[T]) note(object T, use func(*version[T])) {
	s.known.Peek(s.kind.key(object), func(known *versions[T]) {
		if v := (*known)[object.GetUID()]; v != nil {
			use(v)
		}
	})
}

// Current begins a pass over all the cached runs of a key. It returns them with this process's newer writes in their
// place, and forgets the others.
func (s *Store[T]) Current(key Key, cached []T) (newest []T) {
	if len(cached) == 0 {
		s.Forget(key)
		return nil
	}
	s.known.With(key, func(known *versions[T]) {
		before := *known
		*known = make(versions[T], len(cached))
		for _, object := range cached {
			v := before[object.GetUID()]
			if v == nil {
				v = &version[T]{latest: object}
			} else if queue.CompareVersions(object.GetResourceVersion(), v.latest.GetResourceVersion()) >= 0 {
				v.latest = object
			}
			v.confirmed, (*known)[object.GetUID()], newest = false, v, append(newest, v.latest)
		}
	})
	return newest
}

// Forget drops all that is remembered of a key.
func (s *Store[T]) Forget(key Key) { s.known.Forget(key) }

// Read begins a pass over one object, and returns nil if it does not exist. It reads live the first time and after a
// write has failed, and otherwise from the cache. So nothing may follow from the result before Confirm.
func (s *Store[T]) Read(ctx context.Context, key Key) (T, error) {
	cached, trusted := s.kind.empty(), false
	if s.Client.Get(ctx, key, cached) == nil {
		s.note(cached, func(v *version[T]) { trusted = !v.doubted })
		trusted = trusted || lifecycle.Finished(cached)
	}
	if !trusted {
		return s.ReadLive(ctx, key)
	}
	return s.Current(key, []T{cached})[0], nil
}

// ReadLive is Read past the cache.
func (s *Store[T]) ReadLive(ctx context.Context, key Key) (none T, _ error) {
	object := s.kind.empty()
	if err := s.Live.Get(ctx, key, object); err != nil {
		if apierrors.IsNotFound(err) {
			s.Forget(key)
		}
		return none, client.IgnoreNotFound(err)
	}
	s.Current(key, []T{object})
	s.note(object, func(v *version[T]) { v.latest, v.confirmed, v.doubted = object, true, false })
	return object, nil
}

// Confirm fails with ErrStale unless this version is the stored one. That costs a request only if the pass has neither
// written it nor read it live. A status that is behind could, for one, have a deleted child created again.
func (s *Store[T]) Confirm(ctx context.Context, object T) error {
	confirmed := false
	if s.note(object, func(v *version[T]) {
		confirmed = v.confirmed && v.latest.GetResourceVersion() == object.GetResourceVersion()
	}); confirmed {
		return nil
	}
	stored := s.kind.empty()
	if err := s.Live.Get(ctx, client.ObjectKeyFromObject(object), stored); client.IgnoreNotFound(err) != nil {
		return err
	}
	if stored.GetResourceVersion() != object.GetResourceVersion() {
		s.note(object, func(v *version[T]) { v.doubted = true })
		return ErrStale
	}
	return nil
}
