package passes

import (
	"slices"
	"strings"

	"unwind/compiler/ir"
)

// As many properties as the runtime keeps in an object's own cell.
const (
	maxLiteralKeys  = 24
	maxInstanceKeys = 64
)

// startingKeys knows the keys that the objects of each origin get first, in their order.
type startingKeys struct {
	g        *guesses
	ofOrigin map[*origin][]string
	defines  map[*ir.Instr][]*ir.Instr // for each literal, what defines its properties

	// A constructor, and what it calls, sees its object with only some of the keys. This has the fewest
	// that each access there may find.
	unfinished map[*ir.Instr]int
}

func findKeys(g *guesses) *startingKeys {
	k := &startingKeys{g: g, ofOrigin: map[*origin][]string{}, defines: map[*ir.Instr][]*ir.Instr{}, unfinished: map[*ir.Instr]int{}}
	if g.module.Runtime {
		return k
	}
	for _, f := range g.module.Funcs {
		for instr := range f.AllInstrs() {
			if len(instr.Args) > 0 && instr.Args[0].Op == ir.OpObject && fillsLiteral(instr) {
				k.defines[instr.Args[0]] = append(k.defines[instr.Args[0]], instr)
			}
		}
		if f.Is(ir.Constructor) {
			walk := &constructorWalk{startingKeys: k, entered: map[*ir.Func]bool{}}
			walk.enter(f, nil)
			k.ofOrigin[g.funcs[f].instance] = walk.keys
		}
	}
	return k
}

func fillsLiteral(instr *ir.Instr) bool {
	switch instr.Op {
	case ir.OpDefine, ir.OpDefineKey, ir.OpObjectSpread, ir.OpGetter, ir.OpSetter, ir.OpSetPrototype:
		return true
	}
	return false
}

// isFieldKey reports whether a key is kept in an object's cell, and can be listed with spaces round it.
func isFieldKey(key string) bool {
	return key != "" && key != "__proto__" && (key[0] < '0' || key[0] > '9') && !strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' })
}

func (k *startingKeys) of(o *origin) []string {
	if o.frozen {
		return nil
	}
	if o.literal == nil {
		return k.ofOrigin[o]
	}
	if o.literal.Op == ir.OpObjectNew {
		return strings.Fields(o.literal.Args[0].Text)
	}
	var keys []string
	for _, define := range k.defines[o.literal] {
		key := define.Args[1].Text
		if define.Op != ir.OpDefine || !isFieldKey(key) || slices.Contains(keys, key) || len(keys) == maxLiteralKeys {
			break
		}
		keys = append(keys, key)
	}
	return keys
}

// expected returns the keys that the object of an access is expected to start with, among them its
// own. Otherwise it says why there are none, unless the key is no object's own property.
func (k *startingKeys) expected(access *ir.Instr) (common []string, obstacle string) {
	objects, key := k.g.of(access.Args[0]), access.Args[1].Text
	if access.Op == ir.OpDefine && access.Args[0].Op == ir.OpObject {
		return nil, ""
	}
	if objects.sorts&tooMany != 0 {
		return nil, "too many kinds of object come here"
	}
	first := true
	for _, o := range objects.origins {
		keys := k.of(o)
		switch {
		case slices.Contains(keys, key):
			if first {
				common, first = keys, false
			}
			common = commonPrefix(common, keys)
		case o.properties[key] != nil && o.sort == anObject && k.g.of(access).sorts&aFunction == 0:
			return nil, "it is not among the properties that every such object gets first"
		case len(lookUp(o, key, 0)) > 0 || k.g.accessors[key]:
			return nil, ""
		}
	}
	if count, found := k.unfinished[access]; found {
		common = common[:min(count, len(common))]
		if !slices.Contains(common, key) {
			return nil, ""
		}
	}
	switch {
	case slices.Contains(common, key):
		return common, ""
	case !first:
		return nil, "the objects that come here have it in different places"
	case len(objects.origins) == 0 && objects.atMost(0):
		return nil, "it is not known where the object comes from"
	}
	return nil, ""
}

func commonPrefix(a, b []string) []string {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return a[:n]
}

// constructorWalk follows `this` through a constructor and what it calls.
type constructorWalk struct {
	*startingKeys
	keys    []string
	closed  bool // something has happened after which the order is not known
	entered map[*ir.Func]bool
	unsure  int // how many of the calls that led here may not happen
}

// maxEntered bounds the functions of one walk. In a parser, nearly every method leads to all the others.
const maxEntered = 16

// enter walks a function. The object is its `this`, or if it is direct, the parameter self.
func (c *constructorWalk) enter(f *ir.Func, self *ir.Instr) {
	if c.entered[f] {
		return
	}
	if len(c.entered) == maxEntered {
		c.closed = true
		return
	}
	c.entered[f] = true
	isSelf := map[*ir.Instr]bool{self: true}
	always := alwaysRun(f)
	for _, b := range f.ReversePostorder() {
		if !always[b] {
			c.unsure++
		}
		for _, instr := range b.Instrs {
			isSuper := (instr.Op == ir.OpNew || instr.Op == ir.OpNewSpread) && instr.Args[1].Op == ir.OpNewTarget
			passesOn := (instr.Op == ir.OpSloppyThis || instr.Op == ir.OpPhi) && slices.ContainsFunc(instr.Args, func(arg *ir.Instr) bool { return isSelf[arg] })
			isSelf[instr] = instr.Op == ir.OpCreateThis || instr.Op == ir.OpThis && self == nil || isSuper || passesOn
			if isSuper {
				c.enterParent(f, instr)
			} else if len(instr.Args) > 0 {
				c.visit(f, instr, isSelf)
			}
		}
		if !always[b] {
			c.unsure--
		}
	}
}

// alwaysRun returns the blocks that a function passes on every way to a return.
func alwaysRun(f *ir.Func) map[*ir.Block]bool {
	tree, passes, returns := ir.NewDomTree(f), map[*ir.Block]int{}, 0
	for _, b := range f.Blocks {
		if b.Last().Op != ir.OpReturn {
			continue
		}
		returns++
		for above := b; above != nil; above = tree.Idom(above) {
			passes[above]++
		}
	}
	always := map[*ir.Block]bool{}
	for b, count := range passes {
		always[b] = count == returns
	}
	return always
}

func (c *constructorWalk) enterParent(f *ir.Func, call *ir.Instr) {
	if parents := c.g.funcs[f].callees[call]; len(parents) == 1 {
		c.enter(parents[0], nil)
	} else {
		c.closed = true // A built-in class has internal slots where the first properties would be.
	}
}

func (c *constructorWalk) visit(f *ir.Func, instr *ir.Instr, isSelf map[*ir.Instr]bool) {
	switch instr.Op {
	case ir.OpGet, ir.OpSet, ir.OpSetSloppy, ir.OpDefine:
		if !isSelf[instr.Args[0]] {
			return
		}
		if count, found := c.unfinished[instr]; !found || len(c.keys) < count {
			c.unfinished[instr] = len(c.keys)
		}
		if instr.Op != ir.OpGet {
			c.add(instr.Args[1].Text)
		}
	case ir.OpPrivateDefine, ir.OpSetKey, ir.OpDefineKey:
		c.closed = c.closed || isSelf[instr.Args[0]]
	case ir.OpCallDirect:
		if n := slices.IndexFunc(instr.Args, func(arg *ir.Instr) bool { return isSelf[arg] }); n >= 0 {
			c.enter(instr.Func, instr.Func.Params[n])
		}
	case ir.OpCall:
		borrows := methodName(instr) == "call" && len(instr.Args) > 2 && isSelf[instr.Args[2]]
		callees := c.g.funcs[f].callees[instr]
		if len(callees) > 1 {
			c.unsure++
			defer func() { c.unsure-- }()
		}
		for _, callee := range callees {
			if isSelf[instr.Args[1]] || borrows {
				c.enter(callee, nil)
			}
		}
	}
}

func (c *constructorWalk) add(key string) {
	if slices.Contains(c.keys, key) || c.g.accessors[key] && c.g.byKey["setter "+key] != nil {
		return
	}
	c.closed = c.closed || c.unsure > 0 || !isFieldKey(key) || len(c.keys) == maxInstanceKeys
	if !c.closed {
		c.keys = append(c.keys, key)
	}
}
