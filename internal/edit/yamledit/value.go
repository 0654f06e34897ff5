package yamledit

import (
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
	kind  kind
	text  string   // a string's content; the JSON of another scalar
	items []*value // of a list
	keys  []string // of a map, in order
	field map[string]*value
	// repeated gives the line on which a key occurs again.
	repeated map[string]int
	// line is 0 for a value that does not come from the file.
	line int
}

func null() *value { return &value{text: "null"} }

func newMap() *value { return &value{kind: mapKind, field: map[string]*value{}} }

func (v *value) put(key string, item *value) {
	if v.field[key] == nil {
		v.keys = append(v.keys, key)
	}
	v.field[key] = item
}

// get is safe on nil and on what is not a map.
func (v *value) get(key string) *value {
	if v == nil {
		return nil
	}
	return v.field[key]
}

func (v *value) is(text string) bool {
	return v != nil && v.kind != nullKind && v.kind < listKind && v.text == text
}

func (v *value) size() int { return len(v.items) + len(v.keys) }

func (v *value) members() []member {
	members := make([]member, 0, v.size())
	for _, item := range v.items {
		members = append(members, member{value: item})
	}
	for _, key := range v.keys {
		members = append(members, member{keyed: true, key: key, value: v.field[key]})
	}
	return members
}

// member is an item of a list, or a key of a map with its value.
type member struct {
	keyed bool
	key   string
	value *value
}

func (v *value) equal(o *value) bool {
	switch {
	case v == o:
		return true
	case v == nil || o == nil || v.kind != o.kind || v.size() != o.size():
		return false
	case v.kind == listKind:
		return slices.EqualFunc(v.items, o.items, (*value).equal)
	case v.kind == mapKind:
		return !slices.ContainsFunc(v.keys, func(key string) bool { return !v.field[key].equal(o.field[key]) })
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
	return v.line != 0 || slices.ContainsFunc(v.members(), func(m member) bool { return m.value.fromFile() })
}

func (v *value) appendJSON(out []byte, file string) ([]byte, error) {
	switch {
	case v.kind == stringKind:
		return append(out, doubleQuoted(v.text)...), nil
	case v.kind == numberKind && !json.Valid([]byte(v.text)):
		return nil, refuse(file, v.line, "JSON cannot hold this number")
	case v.kind < listKind:
		return append(out, v.text...), nil
	}
	out = append(out, v.brackets()[0])
	for i, m := range v.members() {
		if i > 0 {
			out = append(out, ',')
		}
		if m.keyed {
			if err := v.unique(file, m.key); err != nil {
				return nil, err
			}
			out = append(append(out, doubleQuoted(m.key)...), ':')
		}
		var err error
		if out, err = m.value.appendJSON(out, file); err != nil {
			return nil, err
		}
	}
	return append(out, v.brackets()[1]), nil
}

func (v *value) brackets() string {
	if v.kind == mapKind {
		return "{}"
	}
	return "[]"
}

func (v *value) unique(file, key string) error {
	if line, found := v.repeated[key]; found {
		return refuse(file, line, "duplicate key %q; remove one of the two", key)
	}
	return nil
}

func (v *value) repeat(key string, line int) {
	if v.repeated == nil {
		v.repeated = map[string]int{}
	}
	v.repeated[key] = line
}
