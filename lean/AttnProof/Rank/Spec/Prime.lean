/-! # Primes, by trial division -/
namespace AttnProof.Rank

def IsPrime (p : Nat) : Prop := 2 ≤ p ∧ ∀ d < p, d ∣ p → d = 1

instance : DecidablePred IsPrime := fun _ => inferInstanceAs (Decidable (_ ∧ _))

def primesUpTo (B : Nat) : List Nat := (List.range (B + 1)).filter (IsPrime ·)

end AttnProof.Rank
