package yamledit

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

type kind int

const (
	nullKind kind = iota
	boolKind
	numberKind
	stringKind
	listKind
	mapKind
)

func (k kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "a list", "a map"}[k]
}

// value is what text means, with aliases and merge keys resolved. Values are shared, so none changes once built.
type value struct {
	kind    kind
	text    string // a string's content; the JSON of another scalar
	members []member
	index   map[string]int // of each key in members
	// line is 0 for a value that does not come from the file.
	line int
}

// member is an item of a list, or a key of a map with its value.
type member struct {
	keyed bool
	key   string
	value *value
	// repeatedOn is the line on which the key occurs again, or 0.
	repeatedOn int
}

func null() *value { return &value{text: "null"} }

// put adds a member, or replaces the one with its key.
func (v *value) put(m member) {
	if i, found := v.index[m.key]; found {
		v.members[i] = m
		return
	}
	if m.keyed {
		if v.index == nil {
			v.index = map[string]int{}
		}
		v.index[m.key] = len(v.members)
	}
	v.members = append(v.members, m)
}

// get is safe on nil and on what is not a map.
func (v *value) get(key string) *value {
	if v != nil {
		if i, found := v.index[key]; found {
			return v.members[i].value
		}
	}
	return nil
}

func (v *value) is(text string) bool {
	return v != nil && v.kind != nullKind && v.kind < listKind && v.text == text
}

func (v *value) size() int { return len(v.members) }

func (v *value) equal(o *value) bool {
	switch {
	case v == o:
		return true
	case v == nil || o == nil || v.kind != o.kind || v.size() != o.size():
		return false
	case v.kind == listKind:
		return slices.EqualFunc(v.members, o.members, func(a, b member) bool { return a.value.equal(b.value) })
	case v.kind == mapKind:
		return !slices.ContainsFunc(v.members, func(m member) bool { return !m.value.equal(o.get(m.key)) })
	case v.kind == numberKind && v.text != o.text:
		return scientific(v.text) == scientific(o.text)
	default:
		return v.text == o.text
	}
}

// scientific spells equal numbers alike, without the rounding of a float.
func scientific(number string) string {
	mantissa, power, found := strings.Cut(strings.ToLower(number), "e")
	exponent, err := strconv.ParseInt(power, 10, 32)
	if found && err != nil {
		return number
	}
	mantissa, negative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	if digits == "" {
		return "0"
	}
	exponent += int64(len(digits) - len(fraction))
	if negative {
		digits = "-" + digits
	}
	return strings.TrimRight(digits, "0") + "e" + strconv.FormatInt(exponent, 10)
}

// fromFile tells whether any part of v was read from the file.
func (v *value) fromFile() bool {
	return v.line != 0 || slices.ContainsFunc(v.members, func(m member) bool { return m.value.fromFile() })
}

// fitsJSON refuses what JSON cannot say.
func (v *value) fitsJSON(file string) error {
	if v.kind == numberKind && !json.Valid([]byte(v.text)) {
		return refuse(file, v.line, "JSON cannot hold this number")
	}
	for _, m := range v.members {
		if err := cmp.Or(v.unique(file, m.key), m.value.fitsJSON(file)); err != nil {
			return err
		}
	}
	return nil
}

func (v *value) brackets() string {
	if v.kind == mapKind {
		return "{}"
	}
	return "[]"
}

func (v *value) unique(file, key string) error {
	if i, found := v.index[key]; found && v.members[i].repeatedOn != 0 {
		return refuse(file, v.members[i].repeatedOn, "duplicate key %q; remove one of the two", key)
	}
	return nil
}
