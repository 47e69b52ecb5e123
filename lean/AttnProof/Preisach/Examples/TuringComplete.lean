import AttnProof.Preisach.Claims.TuringComplete
import AttnProof.Preisach.Claims.Vector

/-! # The two-state busy beaver, a machine that never halts, and one that reverses a word -/
namespace AttnProof.Preisach.Machines.Examples

/-- `1RB1LB_1LA1RZ`. On a blank tape it halts after six steps, with four ones. -/
def beaver : TuringMachine 3 2 where
  start := 0
  blank := 0
  rule
    | 0, 0 => some (1, .right, 1)
    | 0, 1 => some (1, .left, 1)
    | 1, 0 => some (1, .left, 0)
    | 1, 1 => some (1, .right, 2)
    | 2, _ => none

def runaway : TuringMachine 1 2 := ⟨0, 0, fun _ _ => some (1, .right, 0)⟩

/-- Moves the right stack to the left one. -/
def reverser : StackMachine 1 3 := ⟨fun _ _ top => top.map fun a => (0, .push a, .pop)⟩

theorem reversed :
    (reverser.layer Rat).heads.map (fun head =>
      readStack 3 (head.states ((reverser.layer Rat).run 6 (prompt Rat 0 [(0 : Fin 3), 2, 1]) 6)) 6)
      = [[1, 2, 0], []] :=
  (layer_runs_two_stacks Rat reverser 0 [0, 2, 1] (t := 3) (N := 6) (by decide)).2

/-- Halfway through the first step, at a peak. -/
theorem tops_at_a_peak :
    (reverser.layer Rat).heads.map
      (·.value 9 ((reverser.layer Rat).run 9 (prompt Rat 0 [(0 : Fin 3), 2, 1]) 1)) = [1, 3] :=
  (deeper_levels_change_nothing Rat reverser 0 [0, 2, 1] (t := 1) (N := 9) (by decide)).2

/-- By evaluation: with too few levels, the head gives the symbol under the top. -/
theorem too_few_levels_miss_the_top :
    [2, 3, 4].map ((rightHead 1 3).value · (prompt Rat 0 [(0 : Fin 3), 2, 1])) = [3, 1, 1] := by
  decide +kernel

theorem beaver_proper (level : Nat) : ((beaver.toStacks.layer Rat).heads[0].levels level).Proper :=
  layer_is_proper Rat beaver.toStacks _ (List.getElem_mem (n := 0) (by decide)) level

theorem beaver_on_stacks : beaver.Represents ⟨control 2 1, [1, 1], [1]⟩ (beaver.run [] 6) :=
  (two_stacks_run_turing beaver [] 6).1

theorem beaver_shown :
    ∃ c, beaver.Represents c (beaver.run [] 6) ∧
      latest ((beaver.toStacks.layer Rat).run 6 (prompt Rat (k := 2) 0 []) 12) =
        restToken 2 c.state c.left.length c.right.length :=
  (layer_runs_turing Rat beaver [] (t := 6) (N := 6) (by decide)).imp fun _ h => ⟨h.1, h.2.1⟩

theorem beaver_flag :
    latest ((beaver.toStacks.layer Rat).run 6 (prompt Rat (k := 2) 0 []) 13) haltSlot = 1 :=
  (halt_flag_shows_halting Rat beaver [] (t := 13) (N := 6) (by decide)).trans (if_pos (by decide))

theorem runaway_never_flags :
    ¬ ∃ t N, 0 + t / 2 ≤ N ∧
      latest ((runaway.toStacks.layer Rat).run N (prompt Rat (k := 2) 0 []) t) haltSlot = 1 :=
  mt (layer_halts_iff Rat runaway []).mp fun ⟨_, halted⟩ => Bool.noConfusion halted

theorem beaver_shown_by_one_head :
    ∃ c, beaver.Represents c (beaver.run [] 6) ∧
      latest ((beaver.toStacks.vectorLayer Rat).run 6 (prompt Rat (k := 2) 0 []) 12) =
        restToken 2 c.state c.left.length c.right.length :=
  (vector_layer_runs_turing Rat beaver [] (t := 6) (N := 6) (by decide)).imp
    fun _ h => ⟨h.1, h.2.1⟩

theorem both_tops_in_one_number :
    (reverser.vectorLayer Rat).head.value 9
      ((reverser.vectorLayer Rat).run 9 (prompt Rat 0 [(0 : Fin 3), 2, 1]) 1) = 7 :=
  (vector_head_gives_both_tops Rat reverser 0 [0, 2, 1] (t := 1) (N := 9) (by decide)).2

theorem one_head_flags_the_beaver :
    ∃ t N, 0 + t / 2 ≤ N ∧
      latest ((beaver.toStacks.vectorLayer Rat).run N (prompt Rat (k := 2) 0 []) t) haltSlot = 1 :=
  (vector_layer_halts_iff Rat beaver []).mpr ⟨6, by decide⟩

end AttnProof.Preisach.Machines.Examples
