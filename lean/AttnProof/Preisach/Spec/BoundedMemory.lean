import AttnProof.Preisach.Spec.Smooth

/-!
# A stack of bounded size

The keys are cut into `bins` equal bins. The first `exact` entries of the stack are wiped as usual.
A later entry is wiped as soon as the input reaches its bin, which forgets a loop that is less than
one bin from being wiped anyway.
-/
namespace AttnProof.Preisach

variable {R : Type} [OrderedField R] {L : Nat}

/-- The bin of `x`, among the first `bins` of this width: min ⌊x / width⌋ (bins − 1). -/
def binOf (width x : R) : (bins : Nat) → Nat
  | 0 => 0
  | last + 1 => if (last : R) * width ≤ x then last else binOf width x last

/-- Whether the entry, a maximum if `up`, outlasts the sample `x`. -/
def outlasts (bin : R → Nat) (exact : Nat) (up : Bool) (entry x : R) : Bool :=
  if exact = 0 then Beyond up (bin entry) (bin x) else Beyond up entry x

/-- The sample takes the place of the oldest entry that it reaches, and of all later ones. -/
def remember (bin : R → Nat) (x : R) (exact : Nat) (up : Bool) : List R → List R
  | [] => [x]
  | entry :: later =>
    if outlasts bin exact up entry x then entry :: remember bin x (exact - 1) (!up) later else [x]

/-- The state after the keys `u`, which lie between 0 and `top`. -/
def memory (top : R) (exact bins : Nat) (u : List R) : List R :=
  u.foldl (fun state x => remember (binOf (top / (bins : R)) · bins) x exact true state) []

/-- The head's output, from its state alone. -/
def recall (weights : Mat R L L) (state : List R) : R :=
  overGrid weights fun i j => swings (enclosed i j) true 0 state

end AttnProof.Preisach
