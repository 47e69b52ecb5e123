import Lake
open Lake DSL

package attnproof where
  leanOptions := #[⟨`autoImplicit, false⟩, ⟨`warningAsError, true⟩]

-- Both libraries are built by glob, so a file that nobody imports is still checked.
@[default_target]
lean_lib AttnProof where
  srcDir := "lean"
  globs := #[.andSubmodules `AttnProof]

@[default_target]
lean_lib AttnProofBridge where
  srcDir := "bridge"
  globs := #[.submodules `AttnProofBridge]

@[default_target]
lean_exe «attnproof-check» where
  srcDir := "bridge"
  root := `AttnProofBridge.Main
