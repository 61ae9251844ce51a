package frontend

import (
	"slices"
	"unicode/utf8"

	ts "github.com/microsoft/typescript-go/unwindshim"
)

// Nothing imports a program, so its exports do nothing. Node still rejects those that are wrong.

// refuseLink refuses a reference to another module. As under Node, a syntax error anywhere comes first.
func (r *resolver) refuseLink(node *ts.Node, format string, args ...any) {
	r.linkErrors = append(r.linkErrors, r.file.errorAt(node, format, args...))
}

func (r *resolver) checkExport(node *ts.Node) {
	if node.ModuleSpecifier() != nil {
		r.refuseLink(node, "Exporting from another module is not supported.")
	}
}

// checkExports refuses a name that is exported twice, or that nothing declares.
func (r *resolver) checkExports(statements []*ts.Node) {
	exported := map[string]*ts.Node{}
	export := func(name string, at, statement *ts.Node) {
		// An enum or a namespace may add to an earlier declaration, which TypeScript exports once.
		merges := statement.Kind == ts.KindEnumDeclaration || statement.Kind == ts.KindModuleDeclaration
		if !utf8.ValidString(text(name).Text) {
			r.refuse(at, "The name of an export cannot hold half a surrogate pair.")
		}
		if exported[name] != nil && !merges {
			r.refuse(at, "The name '%s' is exported twice.", name)
		}
		exported[name] = at
	}
	types := erasedNames(statements)
	for _, node := range present(statements) {
		switch {
		case node.Kind == ts.KindExportDeclaration:
			for _, element := range r.exportedValues(node, types) {
				export(element.Name().Text(), element.Name(), node)
			}
		case node.Kind == ts.KindExportAssignment && r.isOnlyAType(node.Expression(), types):
		case node.Kind == ts.KindExportAssignment || has(node, ts.ModifierFlagsDefault):
			export("default", node, node)
		case has(node, ts.ModifierFlagsExport):
			for _, name := range declaredNames(node) {
				export(name.Text(), name, node)
			}
		}
	}
}

// exportedValues checks the elements of an `export { ... }`, and returns those that are not types.
func (r *resolver) exportedValues(node *ts.Node, types map[string]bool) []*ts.Node {
	clause := node.AsExportDeclaration().ExportClause
	switch {
	case clause == nil:
		return nil
	case clause.Kind != ts.KindNamedExports: // export * as name
		return []*ts.Node{clause}
	case node.ModuleSpecifier() != nil:
		return clause.Elements()
	}
	var values []*ts.Node
	for _, element := range clause.Elements() {
		local := element.PropertyNameOrName()
		switch {
		case element.IsTypeOnly() || r.isOnlyAType(local, types):
		case local.Kind != ts.KindIdentifier:
			r.refuse(local, "A string cannot name what is exported, only the name that it gets.")
		case r.scope.lookup(local.Text()) == nil:
			r.refuse(element, "The export '%s' is not declared.", local.Text())
		default:
			values = append(values, element)
		}
	}
	return values
}

func (r *resolver) isOnlyAType(name *ts.Node, types map[string]bool) bool {
	return name.Kind == ts.KindIdentifier && types[name.Text()] && r.scope.lookup(name.Text()) == nil
}

// erasedNames returns the names that a file declares for the type checker alone.
func erasedNames(statements []*ts.Node) map[string]bool {
	names := map[string]bool{}
	for _, node := range statements {
		if erased(node) || node.Kind == ts.KindImportDeclaration {
			for _, name := range declaredNames(node) {
				names[name.Text()] = true
			}
		}
	}
	return names
}

// declaredNames returns the names that a statement declares in its own scope.
func declaredNames(statement *ts.Node) []*ts.Node {
	var names []*ts.Node
	switch statement.Kind {
	case ts.KindVariableStatement:
		for _, declaration := range declarationsOf(statement.AsVariableStatement().DeclarationList) {
			names = append(names, boundNames(declaration.Name())...)
		}
	case ts.KindImportDeclaration:
		names = importedNames(statement.ImportClause())
	default:
		names = []*ts.Node{statement.Name()}
	}
	return slices.DeleteFunc(names, func(name *ts.Node) bool { return name == nil })
}

func importedNames(clause *ts.Node) []*ts.Node {
	if clause == nil {
		return nil
	}
	names := []*ts.Node{clause.Name()}
	switch bindings := clause.AsImportClause().NamedBindings; {
	case bindings == nil:
	case bindings.Kind == ts.KindNamespaceImport:
		names = append(names, bindings.Name())
	default:
		for _, element := range bindings.Elements() {
			names = append(names, element.Name())
		}
	}
	return names
}
