import AttnProofBridge.Preisach.Machine.Check

/-! # A run that is accepted, and some that are not -/
namespace AttnProof.Check.Examples
open Preisach.Machines

/-- Overwrites ones with blanks, moving right, and halts on the first blank. -/
def eraser : TuringMachine 1 2 := ⟨0, 0, fun _ a => if a = 1 then some (0, .right, 0) else none⟩

def erasing : Machine 1 2 where
  machine := eraser
  word := [1]
  weights := .of eraser.toStacks
  generated := 3
  tokens := [
    [0, 0, 0, -1, -1, 1, 1, 0, 1],
    [0, 1, 0, 3 / 5, -1, 1 / 5, 1, 1, 0],
    [0, 0, 0, -1 / 5, -1, 1 / 5, 1, 1, 0],
    [0, 1, 1, -1 / 5, -1, 1 / 5, 1, 1, 0]]
  values := [[0, 0], [1, 0], [1, 0], [1, 0]]
  result := ⟨0, [0], []⟩
  halted := true

theorem erasing_valid : erasing.Valid :=
  Machine.check_sound (Bool.and_eq_true_iff.mpr ⟨by decide +kernel, decide_eq_true rfl⟩)

/-- This peak would push a one. -/
theorem wrong_peak_refused :
    { erasing with tokens := erasing.tokens.set 1 [0, 1, 0, 4 / 5, -1, 1 / 5, 1, 1, 0] }.check =
      false := by
  decide +kernel

theorem unshrinking_levels_refused :
    let heads := erasing.weights.heads.map fun head : StatedHead => { head with ratio := 1 }
    { erasing with weights := { erasing.weights with heads } }.check = false := by
  decide +kernel

end AttnProof.Check.Examples
