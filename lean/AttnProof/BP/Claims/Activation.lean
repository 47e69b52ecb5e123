import AttnProof.BP.Proofs.Perceptron
import AttnProof.BP.Spec.FactorMessage

/-!
# Which activations give exact belief propagation

These statements are about hidden units. As the readout from log-odds to a probability the sigmoid
is unique: see `sigmoid_is_only_readout`.
-/
namespace AttnProof.BP

/-- The claim that exact inference needs the sigmoid: any activation with which a network of one
hidden layer, of any width, computes the log-odds of the posterior exactly is the sigmoid. -/
def OnlySigmoidIsExact (R : Type) [ExpLogField R] : Prop :=
  ∀ (f : R → R) (hidden : Nat) (net : Perceptron R 2 hidden), net.UpdatesExactly f → f = sigmoid

variable {R : Type} [ExpLogField R]

/-- `bp.exact-activations` (not in the paper; bears on Sections 3.5 and 10.4).

Two ReLU units compute the log-odds of the posterior exactly. -/
theorem relu_is_exact : (adder : Perceptron R 2 2).UpdatesExactly relu :=
  adder_updatesExactly fun z => by grind [relu]

/-- `bp.exact-activations` (not in the paper; bears on Sections 3.5 and 10.4).

Two softplus units compute the log-odds of the posterior exactly. -/
theorem softplus_is_exact : (adder : Perceptron R 2 2).UpdatesExactly softplus :=
  adder_updatesExactly softplus_sub_softplus_neg

/-- `bp.only-activation` (Sections 3.5 and 10.4).

The sigmoid is not the only exact activation: ReLU is one. -/
theorem not_only_sigmoid_is_exact : ¬ OnlySigmoidIsExact R := fun only => by
  have := sigmoid_pos (0 : R)
  rw [← only relu 2 adder relu_is_exact] at this
  grind [relu]

/-- `bp.exact-activations` (not in the paper; bears on Sections 3.5 and 10.4).

No number of hidden sigmoid units is exact, because they are bounded and log-odds are not. -/
theorem hidden_sigmoid_is_not_exact {hidden : Nat} (net : Perceptron R 2 hidden) :
    ¬ net.UpdatesExactly sigmoid := fun exact => by
  have large := exact _ _ (uncertain_sigmoid ((∑ u < hidden, abs (net.W₂ u)) + abs net.b₂))
    (uncertain_sigmoid 1)
  have bounded := large ▸ net.abs_apply_sigmoid_le _
  rw [logit_update, logit_sigmoid, logit_sigmoid, abs_le] at bounded
  grind

/-- `bp.exact-activations` (not in the paper; bears on Sections 3.5 and 10.4).

In log-odds, the sum-product message through a positive table is two softplus units. -/
theorem factor_message_is_softplus {f : Bool → Bool → R} {incoming : Bool → R}
    (table : ∀ first second, 0 < f first second) (positive : ∀ state, 0 < incoming state) :
    messageLogOdds (pairwiseMessage f incoming) = log (f false true / f false false) +
      softplus (messageLogOdds incoming + log (f true true / f false true)) -
      softplus (messageLogOdds incoming + log (f true false / f false false)) := by
  have term (first second : Bool) := mul_pos (positive first) (table first second)
  have total (second : Bool) :
      0 < incoming false * f false second + incoming true * f true second := by
    have := term false second
    have := term true second
    grind
  have regroup (a b c d : R) : a + b - (c + d) = a - c + (b - d) := by grind
  simp only [messageLogOdds, pairwiseMessage, sum_cons, sum_nil, Lean.Grind.Semiring.add_zero,
    log_div, total, table, positive, log_add_eq_softplus, term, log_mul, regroup]
  clear term total regroup table positive
  grind

end AttnProof.BP
