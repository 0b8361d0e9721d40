package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/swrun/swrun/internal/support/atomicfile"
)

func manualCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "manual DIR",
		Short:   "Write a manual page for each command into DIR",
		Example: "  swrun manual ~/.local/share/man/man1 && man swrun-amdahl",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := os.MkdirAll(args[0], 0o777); err != nil {
				return err
			}
			for _, each := range append(subcommands(cmd.Root()), cmd.Root()) {
				if err := atomicfile.Write(filepath.Join(args[0], pageName(each)+".1"), manualPage(each)); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

// subcommands lists those that --help shows, at every depth.
func subcommands(cmd *cobra.Command) (all []*cobra.Command) {
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			all = append(append(all, child), subcommands(child)...)
		}
	}
	return all
}

func pageName(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

// manualPage says in roff what --help does. Descriptions keep their lines, since some hold tables.
func manualPage(cmd *cobra.Command) []byte {
	page := fmt.Appendf(nil, ".TH %s 1 \"\" swrun\n.SH NAME\n%s \\- %s\n",
		strings.ToUpper(pageName(cmd)), pageName(cmd), roff(cmd.Short))
	section := func(title, body string) {
		if body != "" {
			page = fmt.Appendf(page, ".SH %s\n%s", title, body)
		}
	}
	usage := cmd.UseLine()
	if !cmd.Runnable() {
		usage = cmd.CommandPath() + " COMMAND [flags]"
	}
	section("SYNOPSIS", verbatim(usage))
	section("DESCRIPTION", verbatim(cmd.Long))
	section("OPTIONS", flagEntries(cmd.LocalFlags())+flagEntries(cmd.InheritedFlags()))
	var commands string
	for _, child := range subcommands(cmd) {
		commands += fmt.Sprintf(".TP\n.BR %s (1)\n%s\n", pageName(child), roff(child.Short))
	}
	section("COMMANDS", commands)
	section("EXAMPLES", verbatim(cmd.Example))
	if cmd.HasParent() {
		section("SEE ALSO", ".BR "+pageName(cmd.Parent())+" (1)\n")
	} else {
		section("SEE ALSO", "The guide, which a package installs in /usr/share/doc/swrun.\n")
	}
	return page
}

func flagEntries(flags *pflag.FlagSet) (text string) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden || flag.Name == "help" {
			return
		}
		value, usage := pflag.UnquoteUsage(flag)
		if !slices.Contains([]string{"", "0", "false", "[]"}, flag.DefValue) {
			usage += " (default " + flag.DefValue + ")"
		}
		text += fmt.Sprintf(".TP\n\\fB%s\\fR \\fI%s\\fR\n%s\n", roff("--"+flag.Name), roff(value), roff(usage))
	})
	return text
}

func verbatim(text string) string {
	if text == "" {
		return ""
	}
	return ".nf\n" + roff(text) + "\n.fi\n"
}

var roff = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "~", `\(ti`, "\n.", "\n\\&.").Replace
