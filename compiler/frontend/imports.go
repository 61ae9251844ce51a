package frontend

import (
	"slices"
	"strings"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// nodeModules are those of Node's that the runtime has, in its folder node. Each also has a name
// with "node:" before it.
var nodeModules = []string{"assert", "assert/strict", "console", "process", "timers", "timers/promises", "util"}

func isNodeModule(specifier string) bool {
	return slices.Contains(nodeModules, strings.TrimPrefix(specifier, "node:"))
}

// moduleExports lists what a program can import from Unwind's own modules. Each is an instruction, not a function.
var moduleExports = map[string][]string{
	"unwind:gc":   {"gc", "preserve"},
	"unwind:task": {"go", "pause", "sleep"},
}

func (r *resolver) unsupportedImport(specifier *ts.Node) {
	r.refuseLink(specifier, "Importing %s is not supported. A program can import only unwind:gc, unwind:task and node:%s.",
		r.file.textOf(specifier), strings.Join(nodeModules, ", node:"))
}

func (r *resolver) declareImports(node *ts.Node) {
	if r.dialect != nil {
		return
	}
	specifier, clause := node.ModuleSpecifier(), node.ImportClause()
	if isStringLiteral(specifier) && isNodeModule(specifier.Text()) {
		r.declareNodeImports(specifier.Text(), clause)
		return
	}
	if !isStringLiteral(specifier) || moduleExports[specifier.Text()] == nil {
		r.unsupportedImport(specifier)
		r.declareNodeImports("", clause) // so that the names still clash with others
		return
	}
	module := specifier.Text()
	if clause == nil {
		return
	}
	if clause.Name() != nil {
		r.refuse(clause.Name(), "%q has no default export.", module)
	}
	switch names := clause.AsImportClause().NamedBindings; {
	case names == nil:
	case names.Kind == ts.KindNamespaceImport:
		r.declare(names.Name(), bindImport, names).imported = module
	default:
		for _, element := range names.Elements() {
			name := element.PropertyNameOrName().Text()
			if element.IsTypeOnly() {
				continue
			}
			if !slices.Contains(moduleExports[module], name) {
				r.refuse(element, "%q exports only %s.", module, strings.Join(moduleExports[module], ", "))
			}
			r.declare(element.Name(), bindImport, element).imported = name
		}
	}
}

// declareNodeImports declares constants that get their values before the program's first statement.
func (r *resolver) declareNodeImports(module string, clause *ts.Node) {
	for _, name := range importedNames(clause) {
		if name == nil || name.Parent.Kind == ts.KindImportSpecifier && name.Parent.IsTypeOnly() {
			continue
		}
		b := r.declare(name, bindNodeImport, name.Parent)
		b.module = module
		if name.Parent == clause {
			b.imported = "default"
		} else if name.Parent.Kind == ts.KindImportSpecifier {
			b.imported = name.Parent.PropertyNameOrName().Text()
		}
	}
}

// nodeImport reads what such a constant stands for. It does so even for one that nothing uses, as Node
// rejects a name that its module does not export.
func (l *lowerer) nodeImport(b *binding) *ir.Instr {
	defer l.at(b.node)()
	return l.emitText(ir.OpImportName, b.imported, text(b.module))
}

// importedName returns the export that a callee names, as gc or as module.gc, or else nothing.
func (r *resolver) importedName(callee *ts.Node) string {
	node, member := unwrap(callee), ""
	if node.Kind == ts.KindPropertyAccessExpression {
		node, member = node.Expression(), node.Name().Text()
	}
	if node.Kind != ts.KindIdentifier {
		return ""
	}
	switch b := r.scope.lookup(node.Text()); {
	case b == nil || b.kind != bindImport:
	case member == "" && moduleExports[b.imported] == nil:
		return b.imported
	case slices.Contains(moduleExports[b.imported], member):
		return member
	}
	return ""
}

func (r *resolver) visitImportedCall(call *ts.Node) {
	name := r.importedName(call.Expression())
	r.uses[call] = &use{binding: &binding{kind: bindImport, imported: name}}
	if name != "preserve" {
		return
	}
	if holder := call.Parent; holder.Kind != ts.KindVariableDeclaration || !isUsing(holder.Parent) || isAwaitUsing(holder.Parent) {
		r.refuse(call, "preserve() is only supported as 'using _ = preserve(...)'.")
	}
}

func (r *resolver) checkImportedValue(node *ts.Node, b *binding) {
	if b.imported != "gc" && b.imported != "pause" && b.imported != "sleep" {
		r.refuse(node, "Using '%s' as a value is not supported. Call what it imports directly.", node.Text())
	}
}

// importedCall returns the export that a node calls, or nothing.
func (l *lowerer) importedCall(node *ts.Node) string {
	if u := l.uses[node]; u != nil && node.Kind == ts.KindCallExpression {
		return u.binding.imported
	}
	return ""
}

func (l *lowerer) callImported(name string, node *ts.Node) *ir.Instr {
	args := node.Arguments()
	if name == "go" {
		if len(args) == 0 || args[0].Kind == ts.KindSpreadElement {
			l.refuse(node, "go() needs a function as its first argument.")
		}
		return l.Emit(ir.OpGo, l.value(args[0]), l.arrayOf(args[1:]))
	}
	first := ir.Undefined()
	if hasSpread(args) {
		first = l.Emit(ir.OpGetKey, l.arrayOf(args), ir.Number(0))
	} else if values := l.values(args); len(values) > 0 {
		first = values[0]
	}
	return l.emitImported(name, first)
}

func (l *lowerer) emitImported(name string, arg *ir.Instr) *ir.Instr {
	switch name {
	case "pause":
		return l.Emit(ir.OpPause)
	case "sleep":
		return l.Emit(ir.OpSleep, arg)
	}
	l.Emit(ir.OpCollect)
	return ir.Undefined()
}

// importedValue makes a function of an import that is used as a value, as in go(sleep, 10).
func (l *lowerer) importedValue(b *binding) *ir.Instr {
	f := l.module.NewFunc(b.imported)
	f.JSName, f.Pos = b.imported, l.file.pos(b.node)
	arg := ir.Undefined()
	if b.imported == "sleep" {
		arg = f.NewParam("ms", ir.Value)
		f.Params, f.Length = []*ir.Instr{arg}, 1
	}
	l.In(f.Entry(), func() { l.Emit(ir.OpReturn, l.emitImported(b.imported, arg)) })
	closure := l.Emit(ir.OpClosure)
	closure.Func = f
	return closure
}
