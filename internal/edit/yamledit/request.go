package yamledit

import (
	"cmp"
	"slices"
)

type verb int

const (
	setting verb = iota
	appending
	deleting
)

// request is what a caller asks of a document. It deals in values and knows nothing of their text.
type request struct {
	file  string
	steps []step
	verb  verb
	given *value
}

// find gives the value at the path, or nil.
func (r request) find(v *value) (*value, error) {
	for depth, s := range r.steps {
		if s.kind == byKey {
			if err := v.unique(r.file, s.key); err != nil {
				return nil, err
			}
			if v = v.get(s.key); v == nil {
				return nil, nil
			}
			continue
		}
		index, err := r.item(v, depth)
		if index < 0 || err != nil {
			return nil, err
		}
		v = v.items[index]
	}
	return v, nil
}

// item gives the index that a step picks in a list, or -1.
func (r request) item(list *value, depth int) (int, error) {
	s, found := r.steps[depth], -1
	if s.kind == byIndex {
		if s.index < len(list.items) {
			found = s.index
		}
		return found, nil
	}
	for i, item := range list.items {
		if err := item.unique(r.file, s.key); err != nil {
			return -1, err
		}
		if !item.get(s.key).is(s.value) {
			continue
		}
		if found >= 0 {
			return -1, refuse(r.file, item.line, "%s is ambiguous: the item on line %d matches too; use an index",
				describe(r.steps[:depth+1]), list.items[found].line)
		}
		found = i
	}
	return found, nil
}

// apply gives what v is to become. v is nil if it is missing, and line is then its parent's.
func (r request) apply(v *value, depth, line int) (*value, error) {
	if v == nil {
		v = null()
	}
	line = cmp.Or(v.line, line)
	last := depth == len(r.steps)
	if last && r.verb == setting {
		return r.given, nil
	}
	needed := listKind
	if !last && r.steps[depth].kind == byKey {
		needed = mapKind
	}
	switch {
	case v.kind != needed && v.kind != nullKind:
		return nil, refuse(r.file, line, "%s is %s, not %s", describe(r.steps[:depth]), v.kind, needed)
	case last:
		return &value{kind: listKind, items: append(slices.Clone(v.items), r.given)}, nil
	case needed == mapKind:
		return r.applyToMap(v, depth, line)
	default:
		return r.applyToList(v, depth, line)
	}
}

func (r request) applyToMap(v *value, depth, line int) (*value, error) {
	key := r.steps[depth].key
	want := newMap()
	for _, other := range v.keys {
		if other != key {
			want.put(other, v.field[other])
		}
	}
	if r.verb == deleting && depth == len(r.steps)-1 {
		return want, nil
	}
	child, err := r.apply(v.get(key), depth+1, line)
	want.put(key, child)
	return want, err
}

func (r request) applyToList(v *value, depth, line int) (*value, error) {
	index, err := r.item(v, depth)
	if err != nil {
		return nil, err
	}
	items := slices.Clone(v.items)
	if s := r.steps[depth]; len(items) == 0 && s.kind == byIndex && s.index == 0 {
		items, index = []*value{nil}, 0
	}
	if index < 0 {
		return nil, refuse(r.file, line, "%s matches no item; the list has %d", describe(r.steps[:depth+1]), len(items))
	}
	items[index], err = r.apply(items[index], depth+1, line)
	return &value{kind: listKind, items: items}, err
}
