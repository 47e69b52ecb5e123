import AttnProof.Attention.Lookup
import AttnProof.BP.Spec.SigmoidTransformer

/-!
# A layer that runs the paper's round

It has the paper's width of 8. Only the queries and keys differ from the paper's.
-/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R]

/-- A node's belief (at first 1/2), two scratch values, the constant 1, its position, the square of
that, and the positions of its two neighbours. -/
def nodeTokens (n : Nat) (neighbour : Fin 2 → Fin n → Fin n) : Tokens R n 8 := fun i c =>
  [1 / 2, 0, 0, 1, (i.val : R), (i.val : R) * (i.val : R), ((neighbour 0 i).val : R),
    ((neighbour 1 i).val : R)].getD c.val 0

/-- Head `h` looks up neighbour `h`, and fetches `slope` times its belief, plus `offset`. Both
weights of U_w are `slope`. -/
def affineLayer (slope offset : R) : SigmoidLayer R 8 2 where
  heads h := lookupHead ⟨3, 4, 5⟩ (if h = 0 then 6 else 7) 0 1
    (fun i j => slope * crossProject 0 0 i j + offset * crossProject 3 0 i j)
    (crossProject 0 (if h = 0 then 1 else 2))
  sharpness := 1
  update := ⟨slope, slope, 0⟩
  belief := 0
  scratch h := if h = 0 then 1 else 2

/-- The heads fetch the two beliefs, and U combines them. -/
def roundLayer : SigmoidLayer R 8 2 := affineLayer 1 0

/-- The heads fetch 1 minus each belief, and U_w has the weights (-1, -1, 0). -/
def flippedLayer : SigmoidLayer R 8 2 := affineLayer (-1) 1

end AttnProof.BP
