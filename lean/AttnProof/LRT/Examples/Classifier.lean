import AttnProof.LRT.Claims.Classifier
import AttnProof.Foundation.Real

/-! # A classifier of two layers and two heads, on a context of three points -/
namespace AttnProof.LRT.Examples.Classifier

noncomputable def affine (seed : Real) : Affine Real 2 2 :=
  ⟨fun i j => if i = j then seed else 1 - seed, fun i => if i = 0 then seed else -1⟩

noncomputable def head (seed : Real) : EncoderHead Real 2 2 :=
  ⟨affine seed, affine (seed + 1), affine (seed + 2), (affine (seed + 3)).weight, 7 / 10⟩

noncomputable def layer (seed : Real) : EncoderLayer Real 2 2 where
  heads := [head seed, head (-seed)]
  outputBias _ := seed
  attentionNorm x c := x c / (1 + dot x x)
  feedForward x c := softplus ((affine seed).apply x c)
  feedNorm x c := x c / (1 + dot x x)

noncomputable def model : Classifier Real 2 2 2 where
  centred := true
  embedPoint := (affine 2).apply
  embedLabel label _ := if label then 1 else 0
  embedQuery := (affine 3).apply
  positions := none
  layers := [layer 1, layer 2]
  readout x := x 0 - x 1

noncomputable def context : Context Real 3 2 :=
  fun j => (fun c => ((j.val + 2 * c.val : Nat) : Real), j = 1)

theorem rotation_changes_nothing :
    model.output (context ∘ (· + 1)) (fun _ => 5) = model.output context fun _ => 5 :=
  context_is_a_set model rfl (order := (· + 1)) (by unfold Function.Injective; decide)
    (by unfold Function.Surjective; decide) context fun _ => 5

theorem real_position_codes_see_order :
    ∃ (model : Classifier Real 1 1 1) (context : Context Real 2 1) (query : Vec Real 1),
      model.positions ≠ none ∧
        model.output (context ∘ Fin.rev) query ≠ model.output context query :=
  position_codes_see_order

end AttnProof.LRT.Examples.Classifier
