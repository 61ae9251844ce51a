/** What esbuild's loaders make of files that are not code. */

declare module "*.md" {
  const text: string;
  export default text;
}

declare module "*.css";
