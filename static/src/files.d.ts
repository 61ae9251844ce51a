/** What esbuild's loaders make of files that are not code. */

declare module "*.css";
