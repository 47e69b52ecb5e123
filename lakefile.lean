import Lake
open Lake DSL

package attnproof where
  leanOptions := #[⟨`autoImplicit, false⟩, ⟨`warningAsError, true⟩]
  -- The checkers' C compiles in half the time of -O3, and they run about as fast.
  moreLeancArgs := #["-O1"]

-- Libraries are built by glob, so a file that nobody imports is still checked.
@[default_target]
lean_lib AttnProof where
  srcDir := "lean"
  roots := #[]
  globs := #[.one `AttnProof, .submodules `AttnProof.Foundation, .submodules `AttnProof.Attention]

@[default_target]
lean_lib AttnProofBridge where
  srcDir := "bridge"
  roots := #[]
  globs := #[.submodules `AttnProofBridge.Core]

set_option hygiene false in
open Lean in
/-- `paper BP` declares the libraries `AttnProofBP` and `AttnProofBridgeBP`, and the program
`attnproof-check-bp`. -/
macro "paper " folder:ident : command => do
  let name := folder.getId
  let proofs := mkIdent (.mkSimple s!"AttnProof{name}")
  let bridge := mkIdent (.mkSimple s!"AttnProofBridge{name}")
  let checker := mkIdent (.mkSimple s!"attnproof-check-{name.toString.toLower}")
  return ⟨mkNullNode #[
    ← `(@[default_target] lean_lib $proofs:ident where
          srcDir := "lean"
          roots := #[]
          globs := #[.andSubmodules $(quote (`AttnProof ++ name))]),
    ← `(@[default_target] lean_lib $bridge:ident where
          srcDir := "bridge"
          roots := #[]
          globs := #[.submodules $(quote (`AttnProofBridge ++ name))]),
    ← `(@[default_target] lean_exe $checker:ident where
          srcDir := "bridge"
          root := $(quote (`AttnProofBridge ++ name ++ `Main)))]⟩

paper BP
paper Preisach
paper Symbols
paper LRT
paper Rank
paper Forward
