package frontend

import (
	"slices"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// jumpTarget is a statement that break or continue can name.
type jumpTarget struct {
	labels []string
	region *ir.Block
	kind   ts.Kind // a loop is KindForStatement
}

// statements lowers a list of statements, after what is hoisted to its start.
func (l *lowerer) statements(list []*ts.Node) {
	l.hoist(list)
	l.inTurn(list)
}

func (l *lowerer) hoist(list []*ts.Node) {
	for _, node := range list {
		if inner := unlabelled(node); inner.Kind == ts.KindFunctionDeclaration && !erased(inner) {
			node = inner
		}
		restore := l.at(node)
		switch fn := l.functions[node]; {
		case l.isHoistedEnum(node):
			l.container(node)
		case node.Kind != ts.KindFunctionDeclaration || fn.kind == fnMachine:
		case fn.declared == nil:
			l.closure(fn, naming{key: ir.String("default")})
		default:
			l.write(fn.declared, l.closure(fn, naming{}))
		}
		restore()
	}
}

func (l *lowerer) inTurn(list []*ts.Node) {
	for _, node := range list {
		switch {
		case l.Block.Ended():
			return
		case l.fn.kind == fnModule && l.dialect != nil:
			block := l.Block
			l.guard(func() { l.statement(node, false) }) // so that one build reports every statement's error
			l.Block = block
		default:
			l.statement(node, false)
		}
	}
}

// statement lowers one statement. If it ends its region, a block needs no region of its own.
func (l *lowerer) statement(node *ts.Node, endsRegion bool) {
	if erased(node) {
		return
	}
	defer l.at(node)()
	switch node.Kind {
	case ts.KindBlock:
		l.enter(l.scopes[node], endsRegion, func() { l.statements(present(node.Statements())) })
	case ts.KindVariableStatement:
		l.declarations(node.AsVariableStatement().DeclarationList)
	case ts.KindExpressionStatement:
		l.discard(node.Expression())
	case ts.KindIfStatement:
		l.ifStatement(node.AsIfStatement())
	case ts.KindWithStatement:
		l.withStatement(node)
	case ts.KindSwitchStatement:
		l.switchStatement(node)
	case ts.KindTryStatement:
		l.tryStatement(node.AsTryStatement())
	case ts.KindLabeledStatement:
		l.labelled(node)
	case ts.KindBreakStatement, ts.KindContinueStatement:
		l.jump(node)
	case ts.KindReturnStatement:
		l.returnExpression(node.Expression())
	case ts.KindThrowStatement:
		l.Emit(ir.OpThrow, l.value(node.Expression()))
	case ts.KindEmptyStatement, ts.KindDebuggerStatement, ts.KindImportDeclaration, ts.KindExportDeclaration:
	default:
		if isLoop(node) {
			l.loopStatement(node, nil)
		} else {
			l.declaration(node)
		}
	}
}

func (l *lowerer) declaration(node *ts.Node) {
	switch node.Kind {
	case ts.KindFunctionDeclaration:
		l.declaredFunction(node)
	case ts.KindClassDeclaration:
		if class := l.class(node, naming{key: ir.String("default")}); node.Name() != nil {
			l.write(l.uses[node.Name()].binding, class)
		}
		l.export(node)
	case ts.KindEnumDeclaration, ts.KindModuleDeclaration:
		if !l.isHoistedEnum(node) {
			l.container(node)
		}
	case ts.KindImportEqualsDeclaration:
		l.alias(node)
	case ts.KindExportAssignment:
		if value := node.Expression(); value.Kind != ts.KindIdentifier || l.uses[value] != nil { // or it names a type
			l.named(value, naming{key: ir.String("default")})
		}
	default:
		l.refuse(node, "This statement (%s) is not supported.", node.Kind)
	}
}

// declaredFunction does what is left of a function's declaration once it has been hoisted.
func (l *lowerer) declaredFunction(node *ts.Node) {
	publish := func() {
		l.export(node)
		if variable := l.exposed[node]; variable != nil {
			l.store(variable, l.read(l.functions[node].declared))
		}
	}
	if node.Parent.Kind != ts.KindIfStatement {
		publish()
		return
	}
	l.enter(l.scopes[node], false, func() {
		l.hoist([]*ts.Node{node})
		publish()
	})
}

func (l *lowerer) ifStatement(s *ts.IfStatement) {
	defer l.at(s.Expression)()
	branch := l.Emit(ir.OpIf, l.condition(s.Expression))
	l.region(branch, "then", func() { l.statement(s.ThenStatement, true) })
	if s.ElseStatement != nil {
		l.region(branch, "else", func() { l.statement(s.ElseStatement, true) })
	}
}

// switchStatement makes a block whose first region holds the tests, and each other one a clause.
func (l *lowerer) switchStatement(node *ts.Node) {
	subject, cases := l.expr(node.Expression()), node.AsSwitchStatement().CaseBlock
	clauses := cases.AsCaseBlock().Clauses.Nodes
	l.enter(l.scopes[cases], false, func() {
		for _, clause := range clauses {
			l.hoist(present(clause.Statements()))
		}
		owner := l.Emit(ir.OpBlock)
		tests := owner.AddRegion("switch")
		otherwise := func() { l.Goto(ir.OpBreak, tests) }
		l.In(tests, func() {
			for _, clause := range clauses {
				if clause.Kind == ts.KindDefaultClause {
					region := owner.AddRegion("default")
					otherwise = func() { l.Goto(ir.OpGoto, region) }
					continue
				}
				region, restore := owner.AddRegion("case"), l.at(clause.Expression())
				matches := l.operate(ts.KindEqualsEqualsEqualsToken, subject, l.expr(clause.Expression()))
				l.when(matches, func() { l.Goto(ir.OpGoto, region) })
				restore()
			}
			otherwise()
		})
		l.withJump(jumpTarget{region: tests, kind: ts.KindSwitchStatement}, func() {
			for n, clause := range clauses {
				l.In(owner.Regions[n+1], func() { l.inTurn(present(clause.Statements())) })
			}
		})
	})
}

func (l *lowerer) tryStatement(s *ts.TryStatement) {
	body := func() { l.statement(s.TryBlock, true) }
	if s.CatchClause != nil {
		guarded := body
		body = func() {
			owner := l.Emit(ir.OpTry)
			l.region(owner, "try", guarded)
			defer l.at(s.CatchClause)()
			l.handler(owner, "catch.pad", func(exception *ir.Instr) { l.catchClause(s.CatchClause, exception) })
		}
	}
	if s.FinallyBlock == nil {
		body()
		return
	}
	defer l.at(s.FinallyBlock)()
	owner := l.Emit(ir.OpTryFinally)
	l.region(owner, "try", body)
	l.region(owner, "finally", func() { l.statement(s.FinallyBlock, true) })
}

func (l *lowerer) catchClause(node *ts.Node, exception *ir.Instr) {
	clause := node.AsCatchClause()
	l.enter(l.scopes[node], true, func() {
		if variable := clause.VariableDeclaration; variable != nil {
			if variable.Name().Kind == ts.KindIdentifier {
				exception.Name = variable.Name().Text()
			}
			l.bind(variable.Name(), exception, true)
		}
		l.statement(clause.Block, true)
	})
}

func (l *lowerer) withJump(target jumpTarget, body func()) {
	l.jumps = append(l.jumps, target)
	body()
	l.jumps = l.jumps[:len(l.jumps)-1]
}

func (l *lowerer) labelled(node *ts.Node) {
	var labels []string
	for ; node.Kind == ts.KindLabeledStatement; node = node.Statement() {
		labels = append(labels, node.Label().Text())
	}
	if isLoop(node) {
		l.loopStatement(node, labels)
		return
	}
	l.block(labels[0], func() {
		l.withJump(jumpTarget{labels, l.Block, ts.KindBlock}, func() { l.statement(node, true) })
	})
}

func (l *lowerer) jump(node *ts.Node) {
	op := ir.OpBreak
	if node.Kind == ts.KindContinueStatement {
		op = ir.OpContinue
	}
	for _, target := range slices.Backward(l.jumps) {
		matches := target.kind != ts.KindBlock
		if node.Label() != nil {
			matches = slices.Contains(target.labels, node.Label().Text())
		}
		if matches && (op == ir.OpBreak || target.kind == ts.KindForStatement) {
			l.Goto(op, target.region)
			return
		}
	}
	l.refuse(node, "This '%s' has nowhere to go.", op)
}
