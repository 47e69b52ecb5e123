import AttnProof.BP.Claims.Activation
import AttnProof.Foundation.Real

/-! # One network under three activations, and the message through the table [[1, 2], [3, 4]] -/
namespace AttnProof.BP.Examples.Activation

theorem real_relu_is_exact : (adder : Perceptron Real 2 2).UpdatesExactly relu := relu_is_exact

theorem real_softplus_is_exact : (adder : Perceptron Real 2 2).UpdatesExactly softplus :=
  softplus_is_exact

theorem real_sigmoid_is_not_exact : ¬ (adder : Perceptron Real 2 2).UpdatesExactly sigmoid :=
  hidden_sigmoid_is_not_exact adder

theorem real_not_only_sigmoid_is_exact : ¬ OnlySigmoidIsExact Real := not_only_sigmoid_is_exact

noncomputable def table : Bool → Bool → Real
  | false, false => 1
  | false, true => 2
  | true, false => 3
  | true, true => 4

noncomputable def incoming (state : Bool) : Real := if state then 4 else 1

theorem message_by_softplus : messageLogOdds (pairwiseMessage table incoming) =
    log (2 / 1) + softplus (log (4 / 1) + log (4 / 2)) - softplus (log (4 / 1) + log (3 / 1)) :=
  factor_message_is_softplus (f := table) (incoming := incoming)
    (by simp [table]; grind) (by simp [incoming]; grind)

theorem message_by_summing : messageLogOdds (pairwiseMessage table incoming) = log (18 / 13) :=
  congrArg log (by simp [pairwiseMessage, table, incoming]; grind)

end AttnProof.BP.Examples.Activation
