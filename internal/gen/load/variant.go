package load

import (
	"fmt"
	"go/build"
	"go/build/constraint"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/helve/helve/internal/gen/model"
)

// maxVariants bounds the files of one package, which double with each independent tag.
const maxVariants = 16

// platforms are the systems and architectures of Go, the common ones first. The
// list is fixed so that the output does not depend on where it is generated.
var platforms = strings.Fields(`
	linux/amd64 darwin/arm64 windows/amd64 linux/arm64 darwin/amd64 windows/arm64 windows/386
	linux/386 linux/arm linux/loong64 linux/mips linux/mips64 linux/mips64le linux/mipsle
	linux/ppc64 linux/ppc64le linux/riscv64 linux/s390x
	freebsd/amd64 freebsd/arm64 freebsd/386 freebsd/arm freebsd/riscv64
	netbsd/amd64 netbsd/arm64 netbsd/386 netbsd/arm
	openbsd/amd64 openbsd/arm64 openbsd/386 openbsd/arm openbsd/ppc64 openbsd/riscv64
	dragonfly/amd64 solaris/amd64 illumos/amd64 aix/ppc64
	android/arm64 android/amd64 android/386 android/arm ios/arm64 ios/amd64
	js/wasm wasip1/wasm plan9/amd64 plan9/386 plan9/arm`)

// variant stands for all the builds of a package that have the same tools.
type variant struct {
	file       string // to generate
	constraint string // which no other variant's builds meet
	sources    []string
	env, tags  []string // of one such build
}

// variants returns nothing if the files all have the same constraint. Of the
// given tags, it keeps those that no constraint mentions.
func variants(files toolFiles, given []string) ([]variant, error) {
	distinct := map[string]constraint.Expr{}
	mentioned := map[string]bool{}
	for _, e := range files {
		distinct[text(e)] = e
		for _, tag := range tagsOf(e) {
			mentioned[tag] = true
		}
	}
	if len(distinct) < 2 {
		return nil, nil
	}
	delete(distinct, "")
	given = slices.DeleteFunc(slices.Clone(given), func(tag string) bool { return mentioned[tag] })
	// The free tags are those that -tags sets, rather than the platform or the toolchain.
	free := slices.DeleteFunc(slices.Sorted(maps.Keys(mentioned)), func(tag string) bool {
		return tag == "unix" || tag == "gc" || tag == "gccgo" || strings.HasPrefix(tag, "go1.") || len(tagsInName("x_"+tag+".go")) > 0
	})
	tooMany := fmt.Errorf("its tools differ between more than %d builds; move those of some build tags to a package of their own", maxVariants)
	if len(free) > maxVariants/2 {
		return nil, tooMany
	}

	var found []variant
	conditions := slices.Sorted(maps.Keys(distinct))
	names := map[string]int{}
	for _, ctx := range builds(free) {
		var all constraint.Expr
		var met []string
		for _, condition := range conditions {
			e := distinct[condition]
			if meets(ctx, condition) {
				all = and(all, e)
				met = append(met, condition)
			} else {
				all = and(all, not(e))
			}
		}
		if slices.ContainsFunc(found, func(v variant) bool { return v.constraint == text(all) }) {
			continue
		}
		v := variant{
			file:       fileName(met, names),
			constraint: text(all),
			env:        []string{"GOOS=" + ctx.GOOS, "GOARCH=" + ctx.GOARCH},
			tags:       slices.Concat(given, ctx.BuildTags),
		}
		if ctx.CgoEnabled {
			v.env = append(v.env, "CGO_ENABLED=1")
		} else if mentioned["cgo"] {
			v.env = append(v.env, "CGO_ENABLED=0")
		}
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if files[name] == nil || slices.Contains(met, text(files[name])) {
				v.sources = append(v.sources, name)
			}
		}
		found = append(found, v)
		if len(found) > maxVariants {
			return nil, tooMany
		}
	}
	return found, nil
}

// builds lists every platform with every choice of the tags.
func builds(tags []string) []build.Context {
	var all []build.Context
	for _, platform := range platforms {
		// Bit i of choice says whether tags[i] is set.
		for choice := range 1 << len(tags) {
			ctx := build.Context{Compiler: "gc", ReleaseTags: build.Default.ReleaseTags}
			ctx.GOOS, ctx.GOARCH, _ = strings.Cut(platform, "/")
			for i, tag := range tags {
				switch {
				case choice>>i&1 == 0:
				case tag == "cgo":
					ctx.CgoEnabled = true
				default:
					ctx.BuildTags = append(ctx.BuildTags, tag)
				}
			}
			all = append(all, ctx)
		}
	}
	return all
}

// meets reports whether a build satisfies a //go:build condition.
func meets(ctx build.Context, condition string) bool {
	ctx.OpenFile = func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("//go:build " + condition + "\n\npackage p")), nil
	}
	ok, _ := ctx.MatchFile("", "p.go")
	return ok
}

var inWords = strings.NewReplacer("!", "not-", " && ", "-", " || ", "-or-", "(", "", ")", "", "_", "-")

// fileName names a variant after the conditions that it meets. The conditions follow a
// dot, because the go command would read a suffix such as _linux as a constraint.
func fileName(met []string, taken map[string]int) string {
	if len(met) == 0 {
		return model.FileName
	}
	label := strings.ToLower(inWords.Replace(strings.Join(met, "-")))
	taken[label]++
	if taken[label] > 1 {
		label = fmt.Sprintf("%s.%d", label, taken[label])
	}
	return strings.Replace(model.VariantNames, "*", label, 1)
}
