import AttnProof.BP
import AttnProof.Foundation.Real
import AttnProof.LRT
import AttnProof.Preisach
import AttnProof.Rank
import AttnProof.Forward
import AttnProof.Symbols

/-!
# attnproof

The cited theorems are under each paper's `Claims/`, and the definitions they are about under its
`Spec/`. This module imports all of them, with the real numbers.
-/
