package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"unwind/web"
)

func openAPICommand() *cobra.Command {
	return &cobra.Command{
		Use:     "openapi",
		Short:   "Print the OpenAPI document that serve has at /api/v1/openapi.json",
		Example: "  unwind openapi > unwind.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(web.OpenAPI(version))
		},
	}
}
