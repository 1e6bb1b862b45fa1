package simdgen

import (
	"go/ast"
	"go/build"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"path/filepath"
	"sync"
)

// sizes are the same on both architectures.
var sizes = types.SizesFor("gc", "amd64")

// docs holds the comment of each of the owner's functions.
var docs = map[string]string{}

// owner returns the package that the description lies in. Its imports are not
// followed, so a kernel can use only the package's own types and constants.
var owner = sync.OnceValue(func() *types.Package {
	dir, positions := filepath.Dir(descriptionPath()), token.NewFileSet()
	var files []*ast.File
	for _, name := range must(build.ImportDir(dir, 0)).GoFiles {
		file := must(parser.ParseFile(positions, filepath.Join(dir, name), nil, parser.ParseComments))
		files = append(files, file)
		for _, declaration := range file.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok && f.Doc != nil {
				for _, line := range f.Doc.List {
					docs[f.Name.Name] += line.Text + "\n"
				}
			}
		}
	}
	config := types.Config{IgnoreFuncBodies: true, Error: func(error) {}}
	checked, _ := config.Check("", positions, files, nil)
	return checked
})

func lookUp(name string) types.Object {
	object := owner().Scope().Lookup(name)
	if object == nil {
		log.Panicf("package %s has no %s", owner().Name(), name)
	}
	return object
}

// Const returns an integer constant of the package that the description lies in.
func Const(name string) int {
	value, _ := constant.Int64Val(lookUp(name).(*types.Const).Val())
	return int(value)
}

func sizeOf(t types.Type) int { return int(sizes.Sizeof(t)) }

// laneOf returns the lane of a number, or of the numbers in an array.
func laneOf(t types.Type) Lane {
	if array, ok := t.Underlying().(*types.Array); ok {
		return laneOf(array.Elem())
	}
	switch info := t.Underlying().(*types.Basic).Info(); {
	case info&types.IsFloat != 0:
		return Lane{'f', sizeOf(t)}
	case info&(types.IsUnsigned|types.IsBoolean) != 0:
		return Lane{'u', sizeOf(t)}
	}
	return Lane{'s', sizeOf(t)}
}

// descriptionPath returns the file that is being run, which is the last argument.
func descriptionPath() string { return os.Args[len(os.Args)-1] }
