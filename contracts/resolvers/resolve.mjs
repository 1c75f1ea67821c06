// Reads a list of [config, importer, specifier] from stdin, and prints the file that TypeScript resolves each to.
import { readFileSync, realpathSync } from "node:fs";
import ts from "typescript";

const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
// Declarations hold no code, so compactlint passes over them.
const overrides = { module: ts.ModuleKind.Preserve, moduleResolution: ts.ModuleResolutionKind.Bundler, noDtsResolution: true };
const configs = new Map();

function project(path) {
  if (!configs.has(path)) configs.set(path, ts.getParsedCommandLineOfConfigFile(path, overrides, host));
  return configs.get(path);
}

function resolve([path, importer, specifier]) {
  const root = project(path);
  const projects = [root, ...(root.projectReferences ?? []).map((one) => project(ts.resolveProjectReferencePath(one)))];
  const { options } = projects.find((one) => one.fileNames.includes(importer)) ?? root;
  const { resolvedModule } = ts.resolveModuleName(specifier, importer, options, host);
  return resolvedModule ? realpathSync(resolvedModule.resolvedFileName) : null;
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(resolve)));
