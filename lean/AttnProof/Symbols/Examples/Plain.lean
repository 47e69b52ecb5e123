import AttnProof.Foundation.Real
import AttnProof.Symbols.Claims.Plain

/-! # The plain counterexample, over the reals -/
namespace AttnProof.Symbols.Examples

theorem plain_over_reals : ∃ (model : Plain Real Unit Bool 3) (source : _) (token : Token _ _),
    model.logit (rename not source) () (token.rename not) ≠ model.logit source () token :=
  (plain_is_not_invariant Real).imp fun _ ⟨source, token, _, differs⟩ => ⟨source, token, differs⟩

end AttnProof.Symbols.Examples
