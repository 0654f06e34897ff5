package cli

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var update = flag.Bool("update", false, "write the generated part of docs/cli.md")

const (
	manualPath = "../../../docs/cli.md"
	marker     = "<!-- The rest is generated from the commands: go test ./internal/front/cli -run TestTheManual -update -->\n"
)

func TestTheManualIsThatOfTheCommands(t *testing.T) {
	g := NewWithT(t)
	manual, err := os.ReadFile(manualPath)
	g.Expect(err).NotTo(HaveOccurred())
	written, generated, found := strings.Cut(string(manual), marker)
	g.Expect(found).To(BeTrue(), "docs/cli.md lacks the line %s", marker)
	if want := reference((&plugin{}).rootCommand()); *update {
		g.Expect(os.WriteFile(manualPath, []byte(written+marker+want), 0o600)).To(Succeed())
	} else {
		g.Expect(generated).To(Equal(want), marker)
	}
}

// reference lists the commands by group. A flag is explained under the first command that has it.
func reference(root *cobra.Command) string {
	var text strings.Builder
	explainedUnder := map[string]string{}
	// The flags that many commands share are explained under sync.
	commands := slices.Clone(root.Commands())
	i := slices.IndexFunc(commands, func(cmd *cobra.Command) bool { return cmd.Name() == "sync" })
	commands = slices.Concat(commands[i:i+1], commands[:i], commands[i+1:])
	for _, group := range append(root.Groups(), &cobra.Group{Title: "Other commands"}) {
		fmt.Fprintf(&text, "\n## %s\n", strings.TrimSuffix(group.Title, ":"))
		for _, cmd := range commands {
			if cmd.GroupID != group.ID {
				continue
			}
			about := strings.TrimSpace(strings.TrimSuffix(cmd.Long, exitCodesHelp))
			if about == "" {
				about = cmd.Short + "."
			}
			fmt.Fprintf(&text, "\n### %s\n\n`kubectl syncjob %s`\n\n%s\n", cmd.Name(), cmd.Use, about)
			if cmd.Example != "" {
				fmt.Fprintf(&text, "\n```sh%s\n```\n", strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n"))
			}
			text.WriteString(flagsOf(cmd, explainedUnder))
		}
	}
	return text.String()
}

func flagsOf(cmd *cobra.Command, explainedUnder map[string]string) string {
	var table, shared strings.Builder
	var others []string
	names := map[string][]string{}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		name := "--" + f.Name
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", " + name
		}
		if other := explainedUnder[name+f.Usage]; other != "" {
			if names[other] = append(names[other], "`--"+f.Name+"`"); len(names[other]) == 1 {
				others = append(others, other)
			}
			return
		}
		explainedUnder[name+f.Usage] = cmd.Name()
		value, usage := pflag.UnquoteUsage(f)
		fmt.Fprintf(&table, "| `%s` | %s |\n", strings.TrimSpace(name+" "+value), strings.ReplaceAll(usage, "<", `\<`))
	})
	for _, other := range others {
		fmt.Fprintf(&shared, "\nAs for [`%s`](#%[1]s): %s.\n", other, strings.Join(names[other], ", "))
	}
	if table.Len() == 0 {
		return shared.String()
	}
	return "\n| Flag | Effect |\n|---|---|\n" + table.String() + shared.String()
}
