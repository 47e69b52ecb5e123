import Lake
open Lake DSL

package attnproof where
  leanOptions := #[⟨`autoImplicit, false⟩, ⟨`warningAsError, true⟩]

-- Both libraries are built by glob, so a file that nobody imports is still checked.
@[default_target]
lean_lib AttnProof where
  srcDir := "lean"
  globs := #[.submodules `AttnProof]
