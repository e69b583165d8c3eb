package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helve/helve/cmd/helve/internal/starter"
	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/printable"
)

func (a *cli) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "init --openapi FILE [--base-url URL]",
		Short:   "Write a first helve.yaml for an OpenAPI description",
		Args:    cobra.NoArgs,
		Example: "  helve init --openapi api.yaml --base-url http://127.0.0.1:8081",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if a.openAPI == "" {
				return errors.New("say where the description is, with --openapi FILE")
			}
			if a.database != "" {
				return errors.New("init makes no database; name it as database in the configuration")
			}
			name := cmp.Or(a.configFile, defaultConfig)
			if _, err := os.Lstat(name); err == nil {
				return fmt.Errorf("%s exists, and is left as it is; name another file with --config", name)
			}
			plan, err := starter.New(cmd.Context(), a.openAPI, a.baseURL)
			if err != nil {
				return err
			}
			if err := writeConfig(name, plan); err != nil {
				return err
			}
			warn(cmd, plan.Warnings...)
			return printFindings(cmd.OutOrStdout(), name, plan)
		},
	}
}

// writeConfig writes a configuration to a file that does not exist yet.
func writeConfig(name string, plan *starter.Plan) (err error) {
	mode := os.FileMode(0o644)
	if strings.ContainsAny(plan.OpenAPI+plan.Server, "@?") {
		mode = 0o600 // such a URL may hold a secret
	}
	if plan.OpenAPI, err = asSeenFrom(filepath.Dir(name), plan.OpenAPI); err != nil {
		return err
	}
	var text bytes.Buffer
	if err := plan.Write(&text); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = text.WriteTo(file)
	return errors.Join(err, file.Close())
}

// asSeenFrom returns a location as a configuration in some folder must give it.
func asSeenFrom(folder, location string) (string, error) {
	if document.IsURL(location) || filepath.IsAbs(location) {
		return location, nil
	}
	from, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	to, err := filepath.Abs(location)
	if err != nil {
		return "", err
	}
	relative, err := filepath.Rel(from, to)
	return filepath.ToSlash(relative), err
}

// printFindings says what was found, and what to run next.
func printFindings(out io.Writer, name string, plan *starter.Plan) error {
	lines := []string{
		fmt.Sprintf("Wrote %s: %s; %s, %d with a preview, %d with an undo.",
			name, counted(plan.Tools, "tool"), counted(plan.Writes, "write"), plan.Previewed, plan.Undoable),
		fmt.Sprintf("Requests go to %s.", document.Name(plan.Server)),
	}
	if proposed := len(plan.Raised) + len(plan.Lowered); proposed > 0 {
		lines = append(lines, fmt.Sprintf("It proposes another risk for %s; check the end of the file.", counted(proposed, "tool")))
	}
	var next []string
	for _, variable := range plan.Credentials.Variables {
		next = append(next, variable+"=...")
	}
	next = append(next, "helve serve")
	if name != defaultConfig {
		next = append(next, "--config", shellWord(name))
	}
	lines = append(lines, "", "Next:", "", "  "+strings.Join(next, " "))
	_, err := fmt.Fprintln(out, printable.Text(strings.Join(lines, "\n")))
	return err
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

var plainPath = regexp.MustCompile(`^[\w./-]+$`)

// shellWord quotes a path if a shell would take it apart.
func shellWord(path string) string {
	if plainPath.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
