package yamledit

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

func mustPath(t testing.TB, text string) Path {
	t.Helper()
	path, err := ParsePath(text)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// run carries out "set PATH JSON", "append PATH JSON" or "delete PATH".
func run(t testing.TB, f File, doc Document, command string) ([]byte, error) {
	t.Helper()
	words := append(strings.SplitN(command, " ", 3), "")
	switch path := mustPath(t, words[1]); words[0] {
	case "set":
		return Set(f, doc, path, json.RawMessage(words[2]))
	case "append":
		return Append(f, doc, path, json.RawMessage(words[2]))
	default:
		return Delete(f, doc, path)
	}
}

type editCase struct{ name, before, command, after string }

// checkEdits also runs each case as Windows editors would save its file.
func checkEdits(t *testing.T, name string, cases []editCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			forms := []func(string) string{func(s string) string { return s }, func(s string) string { return bom + s }}
			if strings.Contains(c.before, "\n") && !strings.Contains(c.before, "\r") {
				forms = append(forms, strings.NewReplacer("\n", "\r\n").Replace)
			}
			for _, form := range forms {
				got, err := run(t, File{Name: name, Content: []byte(form(c.before))}, Document{}, c.command)
				if err != nil || string(got) != form(c.after) {
					t.Fatalf("%s on %q\n got %q, %v\nwant %q", c.command, form(c.before), got, err, form(c.after))
				}
			}
		})
	}
}

func TestReplacingScalars(t *testing.T) {
	checkEdits(t, "values.yaml", []editCase{
		{"comments", "# top\na:\n  b:   v1   # why\n\n# end\n", `set a.b "v2"`, "# top\na:\n  b:   v2   # why\n\n# end\n"},
		{"single quotes", "a: 'it''s' # c\n", `set a "o'k"`, "a: 'o''k' # c\n"},
		{"double quotes", "a: \"x\\\"\" # c\n", `set a "y"`, "a: \"y\" # c\n"},
		{"quoted string to number", "a: '1'\n", `set a 2`, "a: 2\n"},
		{"number to string", "a: 1.10\n", `set a "1.10"`, "a: \"1.10\"\n"},
		{"the file's quotes", "a: x\nb: 'y'\n", `set a "123456"`, "a: '123456'\nb: 'y'\n"},
		{"version stays plain", "a: 1.2.3\n", `set a "1.2.4"`, "a: 1.2.4\n"},
		{"yes to string", "a: yes\n", `set a "yes"`, "a: \"yes\"\n"},
		{"same boolean", "a: yes\n", `set a true`, "a: yes\n"},
		{"same number", "a: [0x10, 1.0, 1e3]\n", `set a [16,1,1000]`, "a: [0x10, 1.0, 1e3]\n"},
		{"big number", "a: 123456789012345678901\n", `set a 123456789012345678902`, "a: 123456789012345678902\n"},
		{"wide runes", "é: {日本: 😀, b: x}\n", `set é.b "z"`, "é: {日本: 😀, b: z}\n"},
		{"line separator", "a: \"x\u2028y\"\nb: 1\n", `set b 2`, "a: \"x\u2028y\"\nb: 2\n"},
		{"old Mac lines", "a: 1\rb: 1\r", `set c 2`, "a: 1\rb: 1\rc: 2\r"},
		{"no last newline", "a: 1\nb: 1", `set b 2`, "a: 1\nb: 2"},
		{"anchor and tag", "a: &x !!str 1\n", `set a "v"`, "a: &x !!str v\n"},
		{"tag that no longer fits", "a: !!str &x 1 # c\n", `set a 2`, "a: &x 2 # c\n"},
		{"custom tag", "a: !Ref one\n", `set a "two"`, "a: !Ref two\n"},
		{"left out", "a: # c\nb: 1\n", `set a 1`, "a: 1 # c\nb: 1\n"},
		{"left out with anchor", "a: &x\nb: 1\n", `set a 1`, "a: &x 1\nb: 1\n"},
		{"left out in flow", "a: {b, c: , d: 1}\n", `set a {"b":1,"c":2,"d":1}`, "a: {b: 1, c: 2 , d: 1}\n"},
		{"on the next line", "a:\n  # c\n  x\n", `set a "z"`, "a:\n  # c\n  z\n"},
		{"plain over lines", "a: one\n  two # c\nb: 1\n", `set a "x"`, "a: x # c\nb: 1\n"},
		{"quoted over lines", "a: \"one\n  two\"\nb: 1\n", `set a "x"`, "a: \"x\"\nb: 1\n"},
		{"literal", "a: | # c\n     one\n     # two\n\nb: 1\n", `set a "one\n2\n"`, "a: | # c\n     one\n     2\n\nb: 1\n"},
		{"folded", "a: >-\n  one\n  two\n", `set a "x\ny"`, "a: >-\n  x\n\n  y\n"},
		{"literal to number", "a: |+ # c\n  one\n\nb: 1\n", `set a 1`, "a: 1 # c\nb: 1\n"},
		{"indented content", "a: x\n", `set a " y\nz\n\n"`, "a: |2+\n   y\n  z\n\n"},
		{"comment that a block would swallow", "a: x\n  # c\n", `set a "y\nz"`, "a: \"y\\nz\"\n  # c\n"},
		{"comma in flow", "a: [x, z]\n", `set a[0] "p,q"`, "a: [\"p,q\", z]\n"},
		{"dotted key", "a:\n  x.y/z: 1\n", `set a["x.y/z"] 2`, "a:\n  x.y/z: 2\n"},
		{"key that is a boolean", "on: 1\n", `set on 2`, "on: 2\n"},
		{"explicit key", "? a\n: 1\n", `set a 2`, "? a\n: 2\n"},
		{"selector", "c:\n- name: db\n  i: 1\n- name: web\n  i: 1\n", `set c[name=web].i 2`, "c:\n- name: db\n  i: 1\n- name: web\n  i: 2\n"},
		{"duplicate elsewhere", "a: 1\na: 2\nb: 1\n", `set b 2`, "a: 1\na: 2\nb: 2\n"},
		{"same through an alias", "a: &x 1\nb: *x\n", `set b 1`, "a: &x 1\nb: *x\n"},
	})
}

func TestAdding(t *testing.T) {
	checkEdits(t, "values.yaml", []editCase{
		{"before the next section", "a:\n  b: 1\n\n# about c\nc: 1\n", `set a.d 2`, "a:\n  b: 1\n  d: 2\n\n# about c\nc: 1\n"},
		{"after a neighbour's comments", "a:\n  b: 1\n  # c: 2\n", `set d 2`, "a:\n  b: 1\n  # c: 2\nd: 2\n"},
		{"the file's indentation", "a:\n    l:\n      - 1\n", `set b.c [{"d":1,"e":2}]`, "a:\n    l:\n      - 1\nb:\n    c:\n      - d: 1\n        e: 2\n"},
		{"under null", "a: # c\nb: 1\n", `set a.x.z 1`, "a: # c\n  x:\n    z: 1\nb: 1\n"},
		{"under a tilde", "a: ~ # c\n", `set a.x 1`, "a: # c\n  x: 1\n"},
		{"under an empty map", "a: {}\n  # x: 0\nb: 1\n", `set a.x 1`, "a:\n  x: 1\n  # x: 0\nb: 1\n"},
		{"empty file", "", `set a.b 1`, "a:\n  b: 1\n"},
		{"only comments", "# c", `set a 1`, "# c\na: 1"},
		{"empty document", "---\n# c\n...\n", `set a 1`, "---\n# c\na: 1\n...\n"},
		{"empty root", "{}\n", `set a.b 1`, "a:\n  b: 1\n"},
		{"empty root after a marker", "--- {}\n", `set a 1`, "---\na: 1\n"},
		{"no last newline", "a: 1", `set b 2`, "a: 1\nb: 2"},
		{"after an unended block", "a: |\n  x", `set b 2`, "a: |-\n  x\nb: 2"},
		{"after kept blank lines", "a: |+\n  x\n\n", `set b 2`, "a: |+\n  x\n\nb: 2\n"},
		{"keys that need quotes", "a: 1\n", `set b {"no":1,"<<":2,"1":3}`, "a: 1\nb:\n  \"no\": 1\n  \"<<\": 2\n  \"1\": 3\n"},
		{"flow", "a: { b: 1 } # c\n", `set a.c.d [1]`, "a: { b: 1, c: {d: [1]} } # c\n"},
		{"flow over lines", "a: [\n  1, # one\n  2 # two\n]\n", `append a 3`, "a: [\n  1, # one\n  2, # two\n  3\n]\n"},
		{"trailing comma", "a: [\n  1,\n]\n", `append a 2`, "a: [\n  1,\n  2,\n]\n"},
		{"comment in empty flow", "a: [ # c\n  ]\n", `append a 1`, "a: [1 # c\n  ]\n"},
		{"pair", "a: [b: 1]\n", `set a[0].c 2`, "a: [{b: 1, c: 2}]\n"},
		{"JSON in a YAML file", "{\"a\": 1}\n", `set b "x"`, "{\"a\": 1, \"b\": \"x\"}\n"},
		{"item like its neighbour", "a:\n  -   'x'\nb: 1\n", `append a "z"`, "a:\n  -   'x'\n  -   'z'\nb: 1\n"},
		{"new list", "a: []\n", `append a {"b":1,"c":2}`, "a:\n- b: 1\n  c: 2\n"},
		{"first item by index", "a: 1\n", `set b[0].c 1`, "a: 1\nb:\n- c: 1\n"},
		{"override", "a: &x {p: 1, q: 1}\nb:\n  <<: *x\n", `set b.p 2`, "a: &x {p: 1, q: 1}\nb:\n  <<: *x\n  p: 2\n"},
		{"override that loses nothing", "a: &x {p: {q: 1}}\nb: {<<: *x}\n", `set b.p.q 2`, "a: &x {p: {q: 1}}\nb: {<<: *x, p: {q: 2}}\n"},
	})
}

func TestCollections(t *testing.T) {
	checkEdits(t, "values.yaml", []editCase{
		{"only the leaves", "a:\n  p: 1 # p\n  q: 1 # q\n  r: '1' # r\n", `set a {"s":1,"r":"2","p":1}`, "a:\n  p: 1 # p\n  r: '2' # r\n  s: 1\n"},
		{"item in the middle", "a:\n- 1 # one\n- 3 # three\n", `set a [1,2,3]`, "a:\n- 1 # one\n- 2\n- 3 # three\n"},
		{"item at the front", "- - 2 # two\n", `set [0] [1,2]`, "- - 1\n  - 2 # two\n"},
		{"item removed", "a:\n- 1 # one\n- 2\n- 3 # three\n", `set a [1,3]`, "a:\n- 1 # one\n- 3 # three\n"},
		{"all keys new", "a: &x # c\n    p: 1\n", `set a {"q":1}`, "a: &x # c\n    q: 1\n"},
		{"all keys new in flow", "a: {p: 1}\n", `set a {"q":1}`, "a: {q: 1}\n"},
		{"map to scalar", "a: # c\n  p: 1\nb: 1\n", `set a 1`, "a: 1 # c\nb: 1\n"},
		{"scalar item to map", "- x # c\n", `set [0] {"p":1,"q":2}`, "- p: 1 # c\n  q: 2\n"},
		{"delete", "a: 1\n# above\nb: # beside\n  c: 1\nd: 1\n", `delete b`, "a: 1\n# above\nd: 1\n"},
		{"delete the last line", "a: 1\nb: 1", `delete b`, "a: 1"},
		{"delete after a block", "a: |\n  x\nb: 1", `delete b`, "a: |\n  x\n"},
		{"delete beside a dash", "- a: 1\n  b: 1\n", `delete [0].a`, "- b: 1\n"},
		{"delete the only key", "a:\n  b: 1\n", `delete a.b`, "a: {}\n"},
		{"delete the root's only key", "# c\na: 1\n", `delete a`, "# c\n{}\n"},
		{"delete what is missing", "a: 1\n", `delete b.c`, "a: 1\n"},
		{"delete first in flow", "{a: 1, b: 2}\n", `delete a`, "{b: 2}\n"},
		{"delete last in flow", "{ a: 1, b: 2 }\n", `delete b`, "{ a: 1 }\n"},
	})
}

func TestJSON(t *testing.T) {
	checkEdits(t, "config.json", []editCase{
		{"escapes that YAML lacks", `{"u":"\/\ud83d\ude00","a":1}`, `set a "x"`, `{"u":"\/\ud83d\ude00","a":"x"}`},
		{"minified", `{"a":1}`, `set b {"c": [1, null]}`, `{"a":1,"b":{"c":[1,null]}}`},
		{"tabs", "{\n\t\"a\": 1\n}\n", `set b.c "x\ny"`, "{\n\t\"a\": 1,\n\t\"b\": {\n\t\t\"c\": \"x\\ny\"\n\t}\n}\n"},
		{"empty list", "{\n    \"a\": []\n}", `append a 1`, "{\n    \"a\": [\n        1\n    ]\n}"},
		{"delete the last", "{\n  \"a\": 1,\n  \"b\": 2\n}\n", `delete b`, "{\n  \"a\": 1\n}\n"},
		{"empty file", "", `set a 1`, "{\n  \"a\": 1\n}\n"},
	})
}

func wantRefusal(t *testing.T, err error, prefix string) {
	t.Helper()
	var refusal *Error
	if !errors.As(err, &refusal) || !strings.HasPrefix(err.Error(), prefix) || strings.Contains(err.Error(), "hunter2") {
		t.Fatalf("got %v, want a refusal that starts with %q and quotes no value", err, prefix)
	}
}

func TestRefusals(t *testing.T) {
	bomb := "a: &a [x, x, x, x, x, x, x, x, x]\n"
	for c := 'b'; c <= 'z'; c++ {
		bomb += string(c) + ": &" + string(c) + " [" + strings.Repeat("*"+string(c-1)+",", 9) + "]\n"
	}
	nest := func(inner string) string { return strings.Repeat("[", 150) + inner + strings.Repeat("]", 150) }
	const merged = "a: &x\n  p: {q: hunter2, r: 1}\n  l: [1]\nb:\n  <<: *x\n"
	for _, c := range []struct{ name, content, command, want string }{
		{"at an alias", "a: &x hunter2\nb: *x\n", `set b 1`, "f.yaml:2: this is an alias of line 1"},
		{"through an alias", "a: &x {c: 1}\nb: *x\n", `set b.c 2`, "f.yaml:2: this is an alias"},
		{"under an anchor", "a: &x {c: 1}\nb: *x\n", `set a.c 2`, "f.yaml:1: this anchor has an alias on line 2"},
		{"over an anchor", "a:\n  c: &x 1\nb: *x\n", `set a 2`, "f.yaml:2: this anchor has an alias on line 3"},
		{"deleting an anchor", "a: &x 1\nb: *x\n", `delete a`, "f.yaml:1: this anchor"},
		{"duplicate", "a: {b: 1}\na: {b: hunter2}\n", `set a.b 2`, `f.yaml:2: duplicate key "a"`},
		{"duplicate below", "a:\n  b: 1\n  b: 2\n", `set a {"b":3}`, `f.yaml:3: duplicate key "b"`},
		{"part of an inherited map", merged, `set b.p.q 2`, `f.yaml:5: key "p" is inherited`},
		{"inherited list", merged, `append b.l 2`, `f.yaml:5: key "l" is inherited`},
		{"deleting an inherited key", merged, `delete b.l`, `f.yaml:5: key "l" is inherited`},
		{"merge after the key", "a: &x {p: 1}\nb:\n  p: 2\n  <<: *x\n", `set b.p 3`, `f.yaml:3: key "p" is also merged`},
		{"merge of a scalar", "a: 1\n<<: 1\n", `set a 2`, "f.yaml:2: not valid YAML"},
		{"through a scalar", "x: 1\na: hunter2\n", `set a.b 1`, "f.yaml:2: a is a string, not a map"},
		{"append to a map", "a: {}\n", `append a 1`, "f.yaml:1: a is a map, not a list"},
		{"delete an item", "a: [1]\n", `delete a[0]`, "f.yaml: a[0] is a list item"},
		{"past the end", "a: [1]\n", `set a[1] 1`, "f.yaml:1: a[1] matches no item"},
		{"no match", "a: [{k: 1}]\n", `set a[k=2].b 1`, "f.yaml:1: a[k=2] matches no item"},
		{"two matches", "- k: 1\n- k: 1\n", `set [k=1].b 1`, "f.yaml:2: [k=1] is ambiguous"},
		{"custom tag", "a: !Ref x\n", `set a 1`, "f.yaml:1: the value has a custom tag"},
		{"two documents", "a: 1\n---\na: 1\n", `set a 2`, "f.yaml:3: the file holds 2 documents"},
		{"template value", "a: 1\nb: {{ .Values.b }}\n", `set a 2`, "f.yaml:2: a key is a map, as in a template"},
		{"template action", "a: 1\nb: 1\n{{- if .x }}\nc: 1\n", `set a 2`, "f.yaml:3: not valid YAML"},
		{"tab", "a:\n\tb: 1\n", `set a 2`, "f.yaml:2: not valid YAML: found character that cannot start any token (the line is indented with a tab)"},
		{"unknown anchor", "a: 1\nb: *hunter2\n", `set a 2`, "f.yaml:2: not valid YAML: an alias has no anchor"},
		{"cycle", "a: &x [*x]\n", `set b 2`, "f.yaml:1: an alias refers to the value that holds it"},
		{"UTF-16", "\xff\xfea\x00", `set a 2`, "f.yaml:1: the file is UTF-16"},
		{"Latin-1", "a: 1\n# \xe9\n", `set a 2`, "f.yaml:2: the text is not UTF-8"},
		{"too big", strings.Repeat("#", MaxFileBytes+1), `set a 2`, "f.yaml: the file has"},
		{"grows too big", strings.Repeat("#", MaxFileBytes), `set a 2`, "f.yaml:1: the file would grow"},
		{"bomb", bomb, `set a 2`, "f.yaml:7: aliases expand"},
		{"bomb under a repeated key", "a: &a {k: " + strings.Repeat("x", MaxFileBytes/2) + ", k: 1}\nb: [" + strings.Repeat("*a,", 9) + "]", `set c 2`, "f.yaml:2: aliases expand"},
		{"deep", nest(nest("")), `set a 2`, "f.yaml:1: values are nested"},
		{"deeper than the parser goes", strings.Repeat("[", MaxFileBytes), `set a 2`, "f.yaml:1: values are nested"},
		{"deep through an alias", "a: &x " + nest("") + "\nb: " + nest("*x"), `set a 2`, "f.yaml:2: values are nested"},
		{"bad value", "a: 1\n", `set a hunter2`, "f.yaml: the new value is not valid JSON"},
		{"number that YAML reads as a string", "a: 1\n", `set a 1e999`, "f.yaml:1: the edit would not read back"},
		{"JSON with a comment", "{\n// hunter2\n}", `set a 1`, "f.json:2: not valid JSON"},
		{"JSON duplicate", "{\"a\": 1,\n\"a\": 2}", `set a 1`, "f.json:2: duplicate key"},
	} {
		t.Run(c.name, func(t *testing.T) {
			name, _, _ := strings.Cut(c.want, ":")
			_, err := run(t, File{Name: name, Content: []byte(c.content)}, Document{}, c.command)
			wantRefusal(t, err, c.want)
		})
	}
}

func TestStringsThatLookLikeSomethingElseAreQuoted(t *testing.T) {
	for _, s := range strings.Fields(`yes No ON off y N true null ~ 0777 089 0o7 0x1F 0b1 1_000 1e3 12e456 1.10 .5 -1 +1 12:30 1:2:3.5
		2024-01-02 2024-01-02T03:04:05Z .inf -.INF .NaN = << - --- *a &a !a #a @a %a [a {a a: ?`) {
		got, err := Set(File{Name: "f.yaml"}, Document{}, mustPath(t, "a"), json.RawMessage(`"`+s+`"`))
		if want := `a: "` + s + "\"\n"; err != nil || string(got) != want {
			t.Errorf("got %q, %v, want %q", got, err, want)
		}
	}
}
