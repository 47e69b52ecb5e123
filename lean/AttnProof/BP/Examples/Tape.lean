import AttnProof.BP.Claims.Tape
import AttnProof.Foundation.Real

/-! # A machine that flips bits until it meets a blank -/
namespace AttnProof.BP.Examples.Tape
open Preisach.Machines

def flipper : TuringMachine 1 3 where
  start := 0
  blank := 2
  rule _ symbol := if symbol = 2 then none else some (1 - symbol, .right, 0)

/-- Three passes of a layer with 216 hidden units turn 1 0 into 0 1, and stop on the blank. -/
theorem layer_flips_bits : ∃ layer : Layer Real 6 2 216,
    layer.run hardAttention 3 (tapeTokens (-3) 7 (flipper.run [1, 0] 0)) =
      rowTokens fun i => [2, 2, 2, 0, 1, 5, 2].getD i.val 0 :=
  have ⟨layer, _, runs⟩ := layer_simulates_turing_machine (R := Real) flipper
  ⟨layer, (runs [1, 0] (-3) 7 3 (by decide) (by decide)).trans
    (congrArg rowTokens (funext (by decide +kernel)))⟩

theorem a_step_changes_the_tokens :
    tapeTokens (R := Real) 0 2 (flipper.run [1, 0] 0) ≠ tapeTokens 0 2 (flipper.run [1, 0] 1) :=
  fun same => absurd (tape_tokens_fix_cells same 0) (by decide +kernel)

/-- Two words that differ only beyond the stretch have the same tokens, and so the same cells. -/
theorem same_first_cell : cellAt (flipper.run [1, 0] 0) 0 = cellAt (flipper.run [1, 1] 0) 0 :=
  tape_tokens_fix_cells (R := Real) (first := 0) (cells := 1) (c := flipper.run [1, 0] 0)
    (c' := flipper.run [1, 1] 0) (congrArg rowTokens (funext (by decide +kernel))) 0

end AttnProof.BP.Examples.Tape
