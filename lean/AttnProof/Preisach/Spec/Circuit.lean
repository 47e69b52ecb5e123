/-!
# Boolean circuits of bounded depth

Gates have any number of arguments, and only inputs are negated. No gate is shared, so the sizes
here are upper bounds for circuits that may share them.
-/
namespace AttnProof.Preisach

/-- A circuit on the inputs `I`, with at most this many gates on any path. -/
inductive Circuit (I : Type) : Nat → Type
  /-- True if the input has this value. -/
  | test {depth} (input : I) (value : Bool) : Circuit I depth
  | all {depth} (count : Nat) (parts : Fin count → Circuit I depth) : Circuit I (depth + 1)
  | any {depth} (count : Nat) (parts : Fin count → Circuit I depth) : Circuit I (depth + 1)

variable {I : Type} {n width : Nat}

def Circuit.eval (inputs : I → Bool) : {depth : Nat} → Circuit I depth → Bool
  | _, test input value => inputs input == value
  | _, all count parts => (List.finRange count).all fun i => (parts i).eval inputs
  | _, any count parts => (List.finRange count).any fun i => (parts i).eval inputs

/-- The number of gates and tests. -/
def Circuit.size : {depth : Nat} → Circuit I depth → Nat
  | _, test _ _ => 1
  | _, all count parts | _, any count parts =>
    ((List.finRange count).map fun i => (parts i).size).sum + 1

/-- On the binary digits of any `n` numbers of `width` bits, the circuit gives this bit of the
greatest. -/
def Circuit.GivesBitOfMax {depth : Nat} (circuit : Circuit (Fin n × Fin width) depth)
    (bit : Fin width) : Prop :=
  ∀ (x : Fin n → Nat) (top : Fin n), (∀ i, x i < 2 ^ width) → (∀ i, x i ≤ x top) →
    circuit.eval (fun (i, place) => (x i).testBit place) = (x top).testBit bit

end AttnProof.Preisach
