package control

import "sync"

// Memory holds a value for each key, for what a controller knows beyond the API. A restart loses it, so no result may
// depend on it. The zero Memory is empty. The functions that it calls run under its lock, and must not use it again.
type Memory[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]*V
}

// With calls use with the key's value, which starts as zero, and returns that value. Outside use, a pass may touch the
// fields that no watch does, since two passes for one key never overlap.
func (m *Memory[K, V]) With(key K, use func(*V)) *V {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil {
		m.values = map[K]*V{}
	}
	if m.values[key] == nil {
		m.values[key] = new(V)
	}
	use(m.values[key])
	return m.values[key]
}

// Peek calls use only if the key has a value.
func (m *Memory[K, V]) Peek(key K, use func(*V)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if value := m.values[key]; value != nil {
		use(value)
	}
}

// Select calls match for every value, and returns the keys for which it is true.
func (m *Memory[K, V]) Select(match func(K, *V) bool) (keys []K) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for key, value := range m.values {
		if match(key, value) {
			keys = append(keys, key)
		}
	}
	return keys
}

// Forget drops the key's value.
func (m *Memory[K, V]) Forget(key K) { m.ForgetIf(key, func(*V) bool { return true }) }

// ForgetIf drops the key's value if done accepts it.
func (m *Memory[K, V]) ForgetIf(key K, done func(*V) bool) {
	m.Peek(key, func(value *V) {
		if done(value) {
			delete(m.values, key)
		}
	})
}
