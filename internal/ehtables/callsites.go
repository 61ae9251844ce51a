package ehtables

import (
	"errors"
	"fmt"
	"strings"
)

// CallSite says what becomes of an exception from the calls between two addresses.
type CallSite struct {
	Start, End uint64
	Pad        uint64   // 0 if the exception goes on to the caller
	Action     int      // 0 for a cleanup alone, and otherwise one more than an offset in the action table
	Clauses    []Clause // what the action lists, in order
}

// Clause is one record of the action table.
type Clause struct {
	Filter int    // 0 for a cleanup, less for an exception specification, and otherwise an index in the type table
	Type   uint64 // what is there: the address of a type, or 0 for every type
	Name   string // that type's, if it is known

	indirect bool
}

// Meaning says in words what the personality routine makes of the row.
func (s CallSite) Meaning() string {
	if s.Pad == 0 {
		return "no landing pad"
	}
	if len(s.Clauses) == 0 {
		return "cleanup"
	}
	var parts []string
	for _, clause := range s.Clauses {
		switch {
		case clause.Filter == 0:
			parts = append(parts, "cleanup")
		case clause.Filter < 0:
			parts = append(parts, fmt.Sprintf("filter %d: lands unless the exception specification lists the type", clause.Filter))
		case clause.Name != "":
			parts = append(parts, fmt.Sprintf("catch type %d: %s", clause.Filter, clause.Name))
		case clause.Type == 0:
			parts = append(parts, fmt.Sprintf("catch type %d: null, which matches everything", clause.Filter))
		default:
			parts = append(parts, fmt.Sprintf("catch type %d: %#x", clause.Filter, clause.Type))
		}
	}
	return strings.Join(parts, ", then ")
}

// readCallSites decodes a function's part of .gcc_except_table: a header, the call sites, the
// actions and then the types, which are numbered backward from their end.
func readCallSites(r *reader, function uint64) (sites []CallSite, size int, err error) {
	start := r.next
	if r.fixed(1) != encodingOmitted {
		return nil, 0, errors.New("its landing pads lie outside it")
	}
	typeEncoding, typesEnd := r.fixed(1), uint64(0)
	if typeEncoding != encodingOmitted {
		distance := r.unsigned()
		typesEnd = r.next + distance
	}
	encoding := r.fixed(1)
	length := r.unsigned()
	actions := r.next + length
	sites = []CallSite{}
	for r.before(actions) {
		site := CallSite{Start: function + r.pointer(encoding)}
		site.End = site.Start + r.pointer(encoding)
		if pad := r.pointer(encoding); pad != 0 {
			site.Pad = function + pad
		}
		site.Action = int(r.unsigned())
		if site.Action != 0 {
			site.Clauses = r.clauses(actions+uint64(site.Action-1), typesEnd, typeEncoding)
		}
		sites = append(sites, site)
	}
	return sites, int(max(actions, typesEnd) - start), r.err
}

// clauses follows a chain of action records, each a filter and the distance to the next.
func (r *reader) clauses(first, typesEnd, typeEncoding uint64) (clauses []Clause) {
	const longestChain = 64
	chain := r.at(first)
	for range longestChain {
		clause := Clause{Filter: int(chain.signed())}
		if clause.Filter > 0 {
			types := r.at(typesEnd - uint64(clause.Filter*encodedSizes[typeEncoding&encodingFormat]))
			clause.Type, clause.indirect = types.pointer(typeEncoding), typeEncoding&encodingIndirect != 0
			r.fail(types.err)
		}
		clauses = append(clauses, clause)
		here := chain.next
		distance := chain.signed()
		if distance == 0 {
			break
		}
		chain.next = here + uint64(distance)
	}
	r.fail(chain.err)
	return clauses
}
