package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/secret"
)

// File is a file that has been read, for errors that point into it.
type File struct {
	// Name is "" if the configuration came from flags.
	Name string
	// SecretFiles are those that its ${file:PATH} name.
	SecretFiles []string

	data   []byte
	tree   *jsontree.Value
	filled map[string][]string // the values of variables, by the JSON Pointer of where they went
}

var decoder = sync.OnceValue(document.Decoder[Config])

// Load reads a configuration. Its error has every mistake, each with its line.
// It leaves out the sections named in without.
func Load(name string, without ...string) (*Config, error) {
	f, err := Read(name)
	if err != nil {
		return nil, err
	}
	f.tree.Delete(without...)
	return f.config()
}

// Parse reads a configuration that is in no file. Its paths start at the working directory.
func Parse(data []byte) (*Config, error) {
	tree, err := document.Parse(data)
	if err != nil {
		return nil, err
	}
	f := &File{data: data, tree: tree, filled: map[string][]string{}}
	return f.config()
}

func (f *File) config() (*Config, error) {
	// A section with nothing in it counts as absent, and a key that starts with x- is a place for anchors.
	f.tree.Members = slices.DeleteFunc(f.tree.Members, func(m jsontree.Member) bool {
		return m.Value.Is(jsontree.Null) || strings.HasPrefix(m.Key, "x-")
	})
	if err := f.joinApprovers(); err != nil {
		return nil, err
	}
	c, err := Decode(f, decoder())
	if err != nil {
		return nil, err
	}
	c.File = f
	return &c, c.check()
}

// Read parses a file of JSON or YAML.
func Read(name string) (f *File, err error) {
	f = &File{Name: name, filled: map[string][]string{}}
	if f.data, err = document.ReadFile(name); err != nil {
		return nil, err
	}
	if f.tree, err = document.Parse(f.data); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if f.tree.Is(jsontree.Null) {
		return nil, fmt.Errorf("%s is empty", name)
	}
	return f, nil
}

// Decode fills in a file's variables and decodes it.
func Decode[T any](f *File, decode func(*jsontree.Value) (T, []arguments.Problem)) (T, error) {
	unset := f.expand(f.tree, nil)
	out, problems := decode(f.tree)
	var errs []error
	for _, p := range problems {
		if _, known := unset[p.Path]; !known {
			errs = append(errs, f.Errorf(p.Path, "%s", p.Message))
		}
	}
	for _, pointer := range slices.Sorted(maps.Keys(unset)) {
		errs = append(errs, f.Errorf(pointer, "%v", unset[pointer]))
	}
	return out, errors.Join(errs...)
}

var variable = regexp.MustCompile(`\$\$\{|\$\{([A-Za-z_][A-Za-z0-9_]*)(:-[^}]*)?\}|\$\{file:([^}]*)\}?`)

// expand fills in ${NAME}, ${NAME:-default} and ${file:PATH}, after parsing, so that no value
// can change the file's structure. It returns what is wrong with those that have no value,
// by their place.
func (f *File) expand(v *jsontree.Value, path []string) map[string]error {
	unset := map[string]error{}
	for _, m := range v.Members {
		maps.Copy(unset, f.expand(m.Value, append(path, m.Key)))
	}
	for i, item := range v.Items {
		maps.Copy(unset, f.expand(item, append(path, strconv.Itoa(i))))
	}
	v.Text = variable.ReplaceAllStringFunc(v.Text, func(match string) string {
		if match == "$${" {
			return "${"
		}
		parts := variable.FindStringSubmatch(match)
		name, fallback, file := parts[1], parts[2], parts[3]
		pointer := jsontree.Pointer(path...)
		if err := checkVariable(match, fallback); err != nil {
			unset[pointer] = err
			return ""
		}
		value, err := f.valueOf(name, file)
		switch {
		case err == nil:
			f.filled[pointer] = append(f.filled[pointer], value)
			return value
		case fallback == "":
			unset[pointer] = err
		}
		return strings.TrimPrefix(fallback, ":-")
	})
	return unset
}

// checkVariable finds a ${file:PATH} that would not be read, and so be sent as it is written.
func checkVariable(match, fallback string) error {
	switch {
	case !strings.HasSuffix(match, "}"):
		return errors.New("${file:PATH} lacks its closing brace")
	case strings.Contains(fallback, "${file:"):
		return errors.New("a variable's default cannot be a ${file:PATH}; use one or the other")
	}
	return nil
}

// valueOf returns an environment variable, or if there is no name the text of a file.
func (f *File) valueOf(name, file string) (string, error) {
	if name != "" {
		value := os.Getenv(name)
		if value == "" {
			return "", fmt.Errorf("the environment variable %s is not set, or is empty", name)
		}
		return value, nil
	}
	if file == "" {
		return "", errors.New("${file:PATH} needs a path")
	}
	f.SecretFiles = append(f.SecretFiles, f.Path(file))
	data, err := document.ReadFile(f.Path(file))
	if err == nil {
		data, err = document.Text(data)
	}
	if err != nil {
		return "", fmt.Errorf("the file %s cannot be read: %w", file, err)
	}
	value := strings.TrimSuffix(strings.TrimSuffix(string(data), "\n"), "\r")
	if value == "" {
		return "", fmt.Errorf("the file %s is empty", file)
	}
	return value, nil
}

// Errorf returns an error about the value at a JSON Pointer. It does not quote what
// a variable put there, or in any value inside it.
func (f *File) Errorf(pointer, format string, args ...any) error {
	scrub := secret.NewScrubber(f.VariablesWithin(pointer)...)
	message := scrub(fmt.Sprintf(format, args...))
	if f.Name == "" {
		return errors.New(message)
	}
	path := jsontree.SplitPointer(pointer)
	if len(path) > 0 {
		message = strings.Join(path, ".") + ": " + message
	}
	return fmt.Errorf("%s:%d: %s", f.Name, document.Line(f.data, path...), message)
}

// VariablesWithin returns what variables put at a JSON Pointer and below it.
func (f *File) VariablesWithin(pointer string) (values []string) {
	for place, filled := range f.filled {
		if place != pointer && !strings.HasPrefix(place, pointer+"/") {
			continue
		}
		for _, value := range filled {
			values = append(values, value)
			// A key that is given in place of its file's name is quoted as a path, with each // made one /.
			if strings.HasSuffix(place, "_file") && strings.Contains(value, "/") {
				values = append(values, filepath.Clean(value))
			}
		}
	}
	return values
}

// Position returns the file and the line of the value at a JSON Pointer.
func (f *File) Position(pointer string) string {
	return fmt.Sprintf("%s:%d", f.Name, document.Line(f.data, jsontree.SplitPointer(pointer)...))
}

// Tree returns what the file holds.
func (f *File) Tree() *jsontree.Value { return f.tree }

// FromVariable reports whether the value at a JSON Pointer came from the environment or another file.
func (f *File) FromVariable(pointer string) bool { return f.filled[pointer] != nil }

// Variables returns what variables put in the value at a JSON Pointer.
func (f *File) Variables(pointer string) []string { return f.filled[pointer] }

// Keys returns the keys of the object at a JSON Pointer, in the file's order.
func (f *File) Keys(pointer string) (keys []string) {
	for _, m := range f.tree.At(jsontree.SplitPointer(pointer)...).Fields() {
		keys = append(keys, m.Key)
	}
	return keys
}

// Path returns where a path in the file leads: a relative one starts at the file.
func (f *File) Path(path string) string {
	if path == "" || filepath.IsAbs(path) || strings.Contains(path, "://") {
		return path
	}
	path, _ = filepath.Abs(filepath.Join(filepath.Dir(f.Name), path)) // it fails only with no working directory
	return path
}

// Differs returns the top-level keys whose values are not those of another file.
func (f *File) Differs(other *File) (keys []string) {
	all := slices.Concat(f.Keys(""), other.Keys(""))
	slices.Sort(all)
	for _, key := range slices.Compact(all) {
		if f.tree.Get(key).Sorted().String() != other.tree.Get(key).Sorted().String() {
			keys = append(keys, key)
		}
	}
	return keys
}

// ForOpenAPI returns the configuration that has one description as its only source.
func ForOpenAPI(location, baseURL string) *Config {
	c, _ := decoder()(jsontree.NewObject()) // for the defaults
	c.Sources = []Source{{Name: "api", OpenAPI: location, BaseURL: baseURL}}
	c.File = new(File)
	return &c
}
