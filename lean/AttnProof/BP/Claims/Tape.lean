import AttnProof.BP.Proofs.Tape

/-! # A layer for each Turing machine -/
namespace AttnProof.BP
open Preisach.Machines

variable {R : Type} [ExpLogField R] {n k : Nat}

/-- `bp.turing-complete` (Theorem 5.1).

For every machine there is one layer of two heads such that, on every word, `t` passes take the
tokens of the first configuration to those of the one after `t` steps. The tokens may cover any
stretch of tape that holds the `t` cells on each side of the start. -/
theorem layer_simulates_turing_machine (M : TuringMachine n k) :
    ∃ layer : Layer R 6 2 ((k * (n + 1)) ^ 3), layer.heads.length = 2 ∧
      ∀ (word : List (Fin k)) (first : Int) (cells t : Nat), first ≤ -t → t < first + cells →
        layer.run hardAttention t (tapeTokens first cells (M.run word 0)) =
          tapeTokens first cells (M.run word t) := by
  have ⟨layer, two, steps⟩ := exists_step_layer (R := R) M
  refine ⟨layer, two, fun word first cells t => ?_⟩
  induction t with
  | zero => exact fun _ _ => rfl
  | succ t ih =>
    intro low high
    have := head_near_start M word t
    exact (congrArg (layer.apply hardAttention) (ih (by omega) (by omega))).trans
      (steps first cells _ (by omega))

/-- `bp.turing-complete` (Theorem 5.1).

The tokens lose nothing: they fix each cell's symbol, whether the head is on it, and its state. -/
theorem tape_tokens_fix_cells {first : Int} {cells : Nat} {c c' : Configuration n k}
    (same : tapeTokens (R := R) first cells c = tapeTokens first cells c') (i : Fin cells) :
    cellAt c (first + i.val) = cellAt c' (first + i.val) := by
  refine Cell.code_injective (Classical.byContradiction fun differ => ?_)
  have apart := one_le_square_of_natCast_ne (R := R) differ
  have equal : ((cellAt c (first + i.val)).code : R) = ((cellAt c' (first + i.val)).code : R) :=
    congrFun (congrFun same i) 5
  rw [equal] at apart
  clear same differ equal
  grind

end AttnProof.BP
