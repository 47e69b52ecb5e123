import AttnProof.Rank.Spec.Traces

/-! # Computing the traces, and checking a list of them. The claims tie both to `IsTraces`. -/
namespace AttnProof.Rank

/-- The least divisor above 1, if there is one. -/
def leastFactor (n : Nat) : Nat := ((List.range' 2 (n - 1)).find? (· ∣ n)).getD 1

namespace Weierstrass
variable (E : Weierstrass)

/-- Reduces once for each x, so that the inner loop stays within machine integers. -/
def countPoints (p : Nat) : Nat :=
  let residues := List.range p
  List.sum <| residues.map fun x : Nat =>
    let linear := (E.a₁ * x + E.a₃) % p
    let cubic := (((x + E.a₂) * x + E.a₄) * x + E.a₆) % p
    residues.countP fun y : Nat => (y + linear) * y % p = cubic

/-- The trace a_n, by taking out the least prime factor. -/
def trace (n : Nat) : Int :=
  let p := leastFactor n
  if _ : 0 < n ∧ 1 < p then
    (p - E.countPoints p) * trace (n / p) -
      if p ∣ n / p ∧ ¬ (p : Int) ∣ E.discriminant then p * trace (n / p / p) else 0
  else 1
decreasing_by
  · exact Nat.div_lt_self ‹_ ∧ _›.1 ‹_ ∧ _›.2
  · have shrinks : 0 < n ∧ 1 < p := ‹_›
    exact Nat.lt_of_le_of_lt (Nat.div_le_self ..) (Nat.div_lt_self shrinks.1 shrinks.2)

/-- Is this a_1 to a_N, for some N from 1 up? -/
def accepts (traces : List Int) : Bool :=
  traces ≠ [] && traces = (List.range' 1 traces.length).map E.trace

end Weierstrass
end AttnProof.Rank
