package image

import (
	"strings"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// shapeNode is a list of keys in the tree of those that the program tests for. As the runtime makes a
// shape, it gives it the number of the longest such list that the shape starts with. So one comparison
// with a constant range tells whether an object starts with a list, whatever comes after.
type shapeNode struct {
	key        string
	children   []*shapeNode
	byKey      map[string]*shapeNode
	first, end int // its own number, and the one after its last descendant's
}

// node returns the node of some keys with spaces between them, and adds it if it is not there.
func (n *shapeNode) node(keys string) *shapeNode {
	for key := range strings.FieldsSeq(keys) {
		if n.byKey[key] == nil {
			if n.byKey == nil {
				n.byKey = map[string]*shapeNode{}
			}
			n.byKey[key] = &shapeNode{key: key}
			n.children = append(n.children, n.byKey[key])
		}
		n = n.byKey[key]
	}
	return n
}

func (n *shapeNode) span(keys string) (first, end int) {
	found := n.node(keys)
	return found.first, found.end
}

// preorder numbers a subtree, and appends its nodes to the list of those that have a number.
func (n *shapeNode) preorder(numbered []*shapeNode) []*shapeNode {
	n.first = len(numbered)
	numbered = append(numbered, n)
	for _, child := range n.children {
		numbered = child.preorder(numbered)
	}
	n.end = len(numbered)
	return numbered
}

func (im *Image) noteShape(test *ir.Instr) {
	im.shapes.node(test.Text)
	for key := range strings.FieldsSeq(test.Text) {
		im.strings[key] = 0
	}
}

func (im *Image) placeShapes() {
	if len(im.shapes.children) == 0 {
		return
	}
	im.describe(abi.DescShapes, im.here())
	for _, n := range im.shapes.preorder(nil) {
		im.appendWords(im.strings[n.key], uint32(n.end))
	}
}
