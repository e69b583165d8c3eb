package access

import (
	"context"
	"fmt"
	"io"

	"github.com/helve/helve/govern"
)

// ExportFormat is a way to write the audit log.
type ExportFormat struct {
	// Name is also the extension of a file.
	Name, MediaType string
	Write           func(*govern.Governor, context.Context, io.Writer, govern.RecordFilter) error
}

// ExportFormatNamed returns a format, which for no name is JSON Lines.
func ExportFormatNamed(name string) (ExportFormat, error) {
	switch name {
	case "", "jsonl":
		return ExportFormat{"jsonl", "application/jsonl", (*govern.Governor).Export}, nil
	case "csv":
		return ExportFormat{"csv", "text/csv; charset=utf-8", (*govern.Governor).ExportCSV}, nil
	}
	return ExportFormat{}, fmt.Errorf("the format is jsonl or csv, not %.20q", name)
}
