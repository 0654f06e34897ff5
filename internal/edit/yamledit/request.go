package yamledit

import (
	"cmp"
	"slices"
)

// request is what a caller asks of a document. It deals in values and knows nothing of their text.
type request struct {
	file  string
	steps []step
	// given is what the path is to hold. Nil removes it.
	given *value
}

// find gives the value at the path, or nil.
func (r request) find(v *value) (*value, error) {
	for depth := range r.steps {
		index, err := r.pick(v, depth)
		if index < 0 || err != nil {
			return nil, err
		}
		v = v.members[index].value
	}
	return v, nil
}

// pick gives the index of the member that a step names, or -1.
func (r request) pick(v *value, depth int) (int, error) {
	s := r.steps[depth]
	switch {
	case v.kind != s.within():
	case s.kind == byKey && v.get(s.key) != nil:
		return v.index[s.key], v.unique(r.file, s.key)
	case s.kind == byIndex && s.index < v.size():
		return s.index, nil
	case s.kind == byField:
		return r.pickByField(v, depth)
	}
	return -1, nil
}

func (r request) pickByField(list *value, depth int) (int, error) {
	s, found := r.steps[depth], -1
	for i, item := range list.members {
		if err := item.value.unique(r.file, s.key); err != nil {
			return -1, err
		}
		if !item.value.get(s.key).is(s.value) {
			continue
		}
		if found >= 0 {
			return -1, refuse(r.file, item.value.line, "%s is ambiguous: the item on line %d matches too; use an index",
				describe(r.steps[:depth+1]), list.members[found].value.line)
		}
		found = i
	}
	return found, nil
}

// apply gives what v is to become. v is null if it is missing, and line is then its parent's.
func (r request) apply(v *value, depth, line int) (*value, error) {
	if depth == len(r.steps) {
		return r.given, nil
	}
	s, line := r.steps[depth], cmp.Or(v.line, line)
	if v.kind != s.within() && v.kind != nullKind {
		return nil, refuse(r.file, line, "%s is %s, not %s", describe(r.steps[:depth]), v.kind, s.within())
	}
	members := slices.Clone(v.members)
	index, err := r.pick(v, depth)
	switch {
	case err != nil:
		return nil, err
	case index >= 0:
	case s.kind == byKey, s.kind == pastEnd, s.kind == byIndex && s.index == 0:
		index, members = len(members), append(members, member{keyed: s.kind == byKey, key: s.key, value: null()})
	default:
		return nil, refuse(r.file, line, "%s matches no item; the list has %d", describe(r.steps[:depth+1]), len(members))
	}
	members[index].value, err = r.apply(members[index].value, depth+1, line)
	want := &value{kind: s.within()}
	for _, m := range members {
		if m.value != nil {
			want.put(m)
		}
	}
	return want, err
}
