import AttnProof.Attention.Layer
import AttnProof.Preisach.Spec.Network

/-! # The range of a history, and two pairs of heads that compute it -/
namespace AttnProof.Preisach

variable {R : Type} [OrderedField R]

/-- `r` is the greatest sample less the least. -/
def IsRange (u : List R) (r : R) : Prop :=
  ∃ high ∈ u, ∃ low ∈ u, (∀ x ∈ u, low ≤ x ∧ x ≤ high) ∧ r = high - low

/-- `F` gives the range of every non-empty word over the grid. -/
def ComputesRange (grid : List R) (F : List R → R) : Prop :=
  ∀ u, u ≠ [] → (∀ x ∈ u, x ∈ grid) → IsRange u (F u)

/-- What heads of width 1 write after the samples `u`. -/
def scalarHeads (heads : List (PalHead R 1)) (u : List R) : R :=
  multiHead heads (u.map fun x _ => x) 0

/-- A relay from `β` to each level, which weighs the rise from the level before. -/
def risingLatches (β previous : R) : List R → Measure R R
  | [] => []
  | level :: higher => (⟨level, β⟩, level - previous) :: risingLatches β level higher

/-- One head for the maximum of u, and one for the maximum of −u. The lowest relay of each is on
from the first sample and weighs its own level, so no constant is added. -/
def rangePalHeads (below above : R) (grid : List R) : List (PalHead R 1) :=
  [{ input _ := 1, bias := 0, measure := risingLatches below 0 grid, output _ := 1 },
   { input _ := -1, bias := 0, measure := risingLatches (-above) 0 (grid.map (-·)).reverse,
     output _ := 1 }]

/-- A sample, the constant 1, and room for the answer. -/
def rangeToken (x : R) : Vec R 3 := fun c => if c = 0 then x else if c = 1 then 1 else 0

/-- The attention head whose scores and values are both `sign` times the samples. -/
def extremeHead (sign : R) : Head R 3 1 where
  query := crossProject 1 0
  key _ c := if c = 0 then sign else 0
  value _ c := if c = 0 then sign else 0
  output := crossProject 0 2

/-- One layer of these hard-attention heads writes the range at each token, at every length. -/
def AttendsToRange {k : Nat} (heads : List (Head R 3 k)) : Prop :=
  ∀ (n : Nat) (u : Fin n → R) (i : Fin n),
    IsRange (List.ofFn u) (attentionBlock heads hardAttention (fun j => rangeToken (u j)) i 2)

end AttnProof.Preisach
