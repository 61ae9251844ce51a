package tsgo

import (
	"slices"

	"github.com/microsoft/typescript-go/internal/ast"
	"github.com/microsoft/typescript-go/internal/astnav"
)

// earlyErrors are the codes, in order, of the diagnostics of TypeScript's binder and checker that
// Node reports as a SyntaxError before it runs anything: a stray break, a reserved word, a const
// without a value. The frontend finds those about scopes, labels, exports and assignment targets
// itself, because there TypeScript rejects more than Node does.
var earlyErrors = []int32{
	1005, 1009, 1013, 1014, 1029, 1030, 1031, 1042, 1044, 1048, 1049, 1053, 1054, 1089,
	1090, 1091, 1097, 1100, 1101, 1102, 1103, 1104, 1105, 1107, 1113,
	1115, 1116, 1123, 1155, 1156, 1162, 1171, 1172, 1174, 1182, 1184, 1186, 1188, 1189,
	1190, 1191, 1193, 1197, 1200, 1210, 1211, 1214, 1215, 1248, 1258, 1262, 1308, 1312,
	1347, 1358, 1359, 1451, 1473, 1474, 1491, 1492, 1493, 1494, 1495, 2392,
	2462, 2480, 2492, 2501, 2523, 2524, 2566, 2852, 5076, 17012, 18006, 18011, 18012,
	18016, 18037, 18038, 18041,
}

func isEarlyError(d *ast.Diagnostic) bool {
	_, found := slices.BinarySearch(earlyErrors, d.Code())
	return found
}

// isInPattern reports whether a diagnostic lies in a regular expression, which the frontend checks itself.
func isInPattern(file *SourceFile, d *ast.Diagnostic) bool {
	const tokenExpected = 1005
	return d.Code() == tokenExpected && astnav.GetTouchingToken(file, d.Pos()).Kind == ast.KindRegularExpressionLiteral
}
