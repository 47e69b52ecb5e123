import AttnProof.Preisach.Spec.Language

/-! # A small network for the other examples to use -/
namespace AttnProof.Preisach.Examples.Switch

/-- Two relays that read coordinate 0 and write coordinate 1. -/
def head : PalHead Rat 2 :=
  ⟨fun c => if c = 0 then 1 else 0, 0, [(⟨1, -1⟩, 1), (⟨3, 0⟩, 2)], fun c => if c = 1 then 1 else 0⟩

/-- A switch that the level 1 turns on and the level -1 turns off. -/
def switch {X : Type} (level : X → Rat) : Network Rat X Bool 2 where
  embed _ x c := if c = 0 then level x else 0
  layers := [⟨[head], id⟩]
  readout x := 0 < x 1

/-- The letters 0, 1 and 2 mean off, hold and on. -/
def flipFlop : Network Rat (Fin 3) Bool 2 := switch fun a => a.val - 1

theorem flipFlop_remembers :
    [[], [1], [2, 1, 1], [2, 0, 1]].map flipFlop.output = [none, false, true, false] := by
  decide +kernel

theorem three_letters : FiniteAlphabet (Fin 3) := ⟨List.finRange 3, List.mem_finRange⟩

end AttnProof.Preisach.Examples.Switch
