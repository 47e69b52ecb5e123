import AttnProofBridge.Preisach.Range.Internal.Heads

/-! # Certificates of heads that compute the range -/
namespace AttnProof.Check
open Preisach

/-- A Preisach head on tokens of width 1. -/
structure GridHead where
  input : Rat
  bias : Rat
  output : Rat
  grid : RelayGrid

def GridHead.toHead (head : GridHead) : PalHead Rat 1 :=
  { input _ := head.input, bias := head.bias, measure := head.grid.measure,
    output _ := head.output }

structure RangeHeads where
  grid : List Rat
  heads : List GridHead
  cases : List Samples

/-- The heads give max − min of every non-empty word over the grid. Each case is such a word, and
its stated outputs are exactly the ranges of its prefixes. -/
def RangeHeads.Valid (claim : RangeHeads) : Prop :=
  (∀ head ∈ claim.heads, head.grid.WellFormed) ∧
    ComputesRange claim.grid (scalarHeads (claim.heads.map (·.toHead))) ∧
    ∀ case ∈ claim.cases, (∀ x ∈ case.input, x ∈ claim.grid) ∧ case.Satisfy IsRange

/-- The first level of a head, where its relays would turn off. -/
def RangeHeads.floor (claim : RangeHeads) (head : Nat) : Rat :=
  (claim.heads[head]?.bind (·.grid.levels[0]?)).getD 0

def RangeHeads.headsAreRight (claim : RangeHeads) : Bool :=
  let below := claim.floor 0
  let above := -claim.floor 1
  (∀ head ∈ claim.heads, head.grid.WellFormed) && claim.grid.Pairwise (· < ·) &&
    (∀ x ∈ claim.grid, below < x ∧ x < above) &&
    (claim.heads.map (·.toHead)).map Internal.essence =
      (rangePalHeads below above claim.grid).map Internal.essence

def RangeHeads.check (claim : RangeHeads) : Bool :=
  claim.headsAreRight && claim.cases.all fun case =>
    (∀ x ∈ case.input, x ∈ claim.grid) && Internal.followsRange case

/-- Heads that the checker accepts compute the range, and so do their stated outputs. -/
theorem RangeHeads.check_sound {claim : RangeHeads} : claim.check = true → claim.Valid := by
  simp only [check, headsAreRight, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq]
  exact fun ⟨⟨⟨⟨formed, sorted⟩, inside⟩, same⟩, cases⟩ =>
    ⟨formed, Internal.scalarHeads_congr same ▸ (two_heads_compute_range sorted inside).2,
      fun case mem => ⟨(cases case mem).1, Internal.followsRange_sound (cases case mem).2⟩⟩

end AttnProof.Check
