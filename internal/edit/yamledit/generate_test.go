package yamledit

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// generator writes files in a mix of styles. It shares no code with the editor.
type generator struct {
	*rand.Rand
	serial int
}

func oneOf[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) unique(prefix string) string {
	g.serial++
	return fmt.Sprint(prefix, g.serial)
}

func (g *generator) comment() string { return oneOf(g, "", "", " # "+g.unique("note")) }

func (g *generator) key() string {
	return fmt.Sprintf(oneOf(g, "%s", "%s", "é%s", "a.b/%s", `"%s"`, "'%s'"), g.unique("k"))
}

func (g *generator) scalar() string {
	return oneOf(g, "", "", "", "", "&"+g.unique("a")+" ") +
		oneOf(g, "word", "two words", "日本", "1.2.3", "7", "1.5", "yes", "~", "'it''s'", `"a \" # b"`, "!!str 5", "a#b", "{}", "[]")
}

func (g *generator) flow(indent string, depth int) string {
	if depth == 0 {
		return g.scalar()
	}
	brackets, spread := oneOf(g, "[]", "{}"), g.IntN(3) == 0
	out := brackets[:1]
	for left := 1 + g.IntN(3); left > 0; left-- {
		if spread {
			out += g.comment() + "\n" + indent + "  "
		}
		if brackets == "{}" {
			out += g.key() + ": "
		}
		out += g.flow(indent+"  ", g.IntN(depth))
		if left > 1 || g.IntN(4) == 0 {
			out += oneOf(g, ",", ", ", " , ")
		}
	}
	if spread {
		out += g.comment() + "\n" + indent + " "
	}
	return out + brackets[1:]
}

// value writes what follows a colon or a dash.
func (g *generator) value(indent string, depth int, dash bool) string {
	inner := indent + oneOf(g, "  ", "    ")
	switch choice := g.IntN(10); {
	case choice == 0:
		return g.comment() + "\n"
	case choice == 1:
		return " " + oneOf(g, "|", "|-", "|+", ">", ">-") + g.comment() + "\n" + inner + "one\n\n" + inner + " # two\n" + oneOf(g, "", "\n")
	case choice == 2:
		return oneOf(g, " ", "\n"+inner) + oneOf(g, "one\n"+inner+"two", "'one\n"+inner+"two'", "one") + g.comment() + "\n"
	case choice == 3:
		return " " + g.flow(indent, 2) + g.comment() + "\n"
	case choice < 6 || depth == 0:
		return " " + g.scalar() + g.comment() + "\n"
	case dash && choice < 9:
		return g.block(inner, depth-1, g.IntN(3) == 0)[len(indent)+1:]
	}
	list := g.IntN(2) == 0
	if list && !dash {
		inner = oneOf(g, inner, indent)
	}
	return oneOf(g, "", "", " &"+g.unique("a")) + g.comment() + "\n" + g.block(inner, depth-1, list)
}

func (g *generator) block(indent string, depth int, list bool) string {
	var out string
	for i := range 1 + g.IntN(3) {
		if i > 0 {
			out += oneOf(g, "", "", "\n", indent+"# "+g.unique("above")+"\n")
		}
		if list {
			out += indent + "-" + g.value(indent, depth, true)
		} else {
			out += indent + g.key() + ":" + g.value(indent, depth, false)
		}
	}
	return out
}

func (g *generator) file() File {
	f, content := File{Name: "f.yaml"}, oneOf(g, "", "---\n", "# head\n")+g.block("", 3, false)
	if g.IntN(5) == 0 {
		data := map[string]any{"a": g.data(3), "b": g.data(3)}
		compact, _ := json.Marshal(data)
		spread, _ := json.MarshalIndent(data, "", oneOf(g, "  ", "\t"))
		f.Name, content = "f.json", string(oneOf(g, compact, spread))+"\n"
	}
	if g.IntN(4) == 0 {
		content = strings.TrimRight(content, "\n")
	}
	f.Content = []byte(oneOf(g, "", "", bom) + strings.ReplaceAll(content, "\n", oneOf(g, "\n", "\n", "\r\n")))
	return f
}

func (g *generator) data(depth int) any {
	switch choice := g.IntN(6); {
	case depth > 0 && choice == 0:
		list := []any{}
		for range g.IntN(4) {
			list = append(list, g.data(depth-1))
		}
		return list
	case depth > 0 && choice == 1:
		fields := map[string]any{}
		for range g.IntN(4) {
			fields[g.word()] = g.data(depth - 1)
		}
		return fields
	case choice == 2:
		return oneOf[any](g, nil, true, false, 12.0, -0.25)
	default:
		return g.word()
	}
}

func (g *generator) word() string {
	var out string
	for range g.IntN(4) {
		out += oneOf(g, "a", "e", "no", "0", "1", "x", "_", ".", "-", ":", " ", "\n", "\n", "\t", "#", "'", `"`, `\`, ",", "]", "{", "é", "\u2028", "?")
	}
	return out
}

// mutate gives a changed copy of v that has much in common with it.
func (g *generator) mutate(v any) any {
	if g.IntN(6) == 0 {
		return g.data(2)
	}
	switch v := v.(type) {
	case map[string]any:
		out := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if g.IntN(4) > 0 {
				out[key] = g.mutate(v[key])
			}
		}
		if g.IntN(2) == 0 {
			out[g.word()] = g.data(2)
		}
		return out
	case []any:
		out := []any{}
		for _, item := range v {
			out = append(out, oneOf(g, []any{item}, []any{g.mutate(item)}, nil, []any{g.data(1), item}, []any{item, g.data(1)})...)
		}
		return out
	default:
		return v
	}
}
