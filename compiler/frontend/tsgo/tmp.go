package tsgo

import (
	_ "github.com/microsoft/typescript-go/internal/bundled"
	_ "github.com/microsoft/typescript-go/internal/compiler"
)
