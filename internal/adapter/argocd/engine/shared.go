package engine

import (
	"context"
	"sync"
)

// shared lets syncs that ask the same question at the same time make one read. Unlike with a cache, nobody gets an
// answer that was begun before they asked: those who come during a read wait for the next.
type shared[Key comparable, Value any] struct {
	mu sync.Mutex
	// next has an entry for each key that is being read. It is nil until somebody waits for another read.
	next map[Key]*answer[Value]
}

type answer[Value any] struct {
	read  func() (Value, error)
	done  chan struct{}
	value Value
	err   error
}

// get returns a value that must not be changed. The read outlives ctx, since others may need it, and must bound itself.
func (s *shared[Key, Value]) get(ctx context.Context, key Key, read func(context.Context) (Value, error)) (value Value, err error) {
	if ctx.Err() != nil {
		return value, ctx.Err()
	}
	a := s.join(key, func() (Value, error) { return read(context.WithoutCancel(ctx)) })
	select {
	case <-ctx.Done():
		return value, ctx.Err()
	case <-a.done:
		return a.value, a.err
	}
}

func (s *shared[Key, Value]) join(key Key, read func() (Value, error)) *answer[Value] {
	s.mu.Lock()
	defer s.mu.Unlock()
	a, busy := s.next[key]
	if a == nil {
		a = &answer[Value]{done: make(chan struct{})}
	}
	// The newest caller has the newest credentials.
	a.read = read
	if busy {
		s.next[key] = a
		return a
	}
	if s.next == nil {
		s.next = map[Key]*answer[Value]{}
	}
	s.next[key] = nil
	go s.serve(key, a)
	return a
}

func (s *shared[Key, Value]) serve(key Key, a *answer[Value]) {
	for ; a != nil; a = s.take(key) {
		a.value, a.err = a.read()
		close(a.done)
	}
}

// take closes the next read to newcomers. If nobody waits for one, it returns nil and the key is idle.
func (s *shared[Key, Value]) take(key Key) *answer[Value] {
	s.mu.Lock()
	defer s.mu.Unlock()
	a := s.next[key]
	if s.next[key] = nil; a == nil {
		delete(s.next, key)
	}
	return a
}
