import AttnProof.Preisach.Spec.Smooth

/-!
# A stack of bounded size

The keys are cut into equal bins. When the stack outgrows its size, one loop `a, b, c` whose two ends
lie in the same bin is replaced by a single entry between those ends. Any such loop and any such
entry will do. Python takes the loop that matters least, and the entry that keeps its area.
-/
namespace AttnProof.Preisach

variable {R : Type} [OrderedField R] {L : Nat}

/-- The bin of `x`, among the first `bins` of this width: min ⌊x / width⌋ (bins − 1). -/
def binOf (width x : R) : (bins : Nat) → Nat
  | 0 => 0
  | last + 1 => if (last : R) * width ≤ x then last else binOf width x last

/-- `Remembers bin size u state`: after the keys `u`, the rule may be in this state. -/
inductive Remembers (bin : R → Nat) (size : Nat) : List R → List R → Prop
  | start : Remembers bin size [] []
  | fits {u state : List R} (x : R) : Remembers bin size u state →
    (stack (state ++ [x])).length ≤ size → Remembers bin size (u ++ [x]) (stack (state ++ [x]))
  | forgets {u state : List R} (x : R) (before : List R) (a b c merged : R) (after : List R) :
    Remembers bin size u state → stack (state ++ [x]) = before ++ a :: b :: c :: after →
    size < (stack (state ++ [x])).length → bin a = bin c → Between a merged c →
    Remembers bin size (u ++ [x]) (before ++ merged :: after)

/-- The rule for keys from 0 to `top`, with `bins` bins and room for three entries more. -/
abbrev Memory (top : R) (bins : Nat) : List R → List R → Prop :=
  Remembers (binOf (top / (bins : R)) · bins) (bins + 3)

/-- The head's output, from its state alone. -/
def recall (weights : Mat R L L) (state : List R) : R :=
  overGrid weights fun i j => swings (enclosed i j) true 0 state

end AttnProof.Preisach
