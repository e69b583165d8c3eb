package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/helve/helve/keelbase"
)

// printKeelBase prints ai_proxy_tools. Its audience is the source's, or else the source's name.
func printKeelBase(cmd *cobra.Command, w *workspace) error {
	var exporter keelbase.Exporter
	for _, s := range w.live.Set().Sources {
		earlier := len(exporter.Operations)
		for _, op := range s.Operations {
			if _, picked := w.tools.Lookup(cmd.Context(), op.Definition.Name); picked {
				exporter.Operations = append(exporter.Operations, op)
			}
		}
		if len(exporter.Operations) == earlier {
			continue
		}
		if earlier > 0 {
			return errors.New("KeelBase takes the tools of one service; pick one with --select source=NAME")
		}
		exporter.BaseURL = s.BaseURL
		exporter.Audience = s.Name
		if s.Delegation != nil {
			exporter.Audience = s.Delegation.Audience
		}
	}
	if exporter.Operations == nil {
		return errors.New("KeelBase takes only HTTP operations, and there are none")
	}
	document, warnings, err := exporter.Export()
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		warn(cmd, warning.String())
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", document)
	return err
}
