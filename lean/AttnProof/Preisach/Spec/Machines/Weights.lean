import AttnProof.Preisach.Spec.Machines.Encoding
import AttnProof.Preisach.Spec.Machines.VectorLayer

/-!
# The weights that run a two-stack machine

Level `d` of a head holds the symbol at height `d`, as its difference from the one below, so the
sum over the levels is the top symbol. The MLP reads the phase, the state and both tops as one
integer, and looks the next token up.
-/
namespace AttnProof.Preisach.Machines

variable {R : Type} [OrderedField R] {n k : Nat}

def stackRelay (k d j : Nat) : Relay R := ⟨((j + 1 : Nat) : R) * scale k (d + 1), -scale k d⟩

/-- The first `c` weights add up to `c - k`, for `0 < c < B`. All `B` of them add up to 0. -/
def relayWeight (k j : Nat) : Int :=
  1 - (if j = 0 then (k : Int) else 0) - if j = 2 * k then (k : Int) + 1 else 0

def stackLevel (k d : Nat) : Measure R R :=
  (List.range (base k)).map fun j => (stackRelay k d j, (relayWeight k j : R))

/-- Writes `k + 1` times the code of the left top. -/
def leftHead (n k : Nat) : DeepHead R (n + 7) :=
  ⟨Slots.vec { leftSignal := 1 }, 0, stackLevel k, Slots.vec { tops := ((k + 1 : Nat) : R) }⟩

def rightHead (n k : Nat) : DeepHead R (n + 7) :=
  ⟨Slots.vec { rightSignal := 1 }, 0, stackLevel k, Slots.vec { tops := 1 }⟩

/-- Each level has `B` relays along the first axis, and then `B` along the second. -/
def planeHead (n k : Nat) : VectorHead R (n + 7) where
  input i := if i = 0 then Slots.vec { leftSignal := 1 } else Slots.vec { rightSignal := 1 }
  bias _ := 0
  levels d :=
    ((stackLevel k d).map fun entry => ⟨(oneHot 0 ·), entry.1, ((k + 1 : Nat) : R) * entry.2⟩) ++
      (stackLevel k d).map fun entry => ⟨(oneHot 1 ·), entry.1, entry.2⟩
  output := Slots.vec { tops := 1 }

/-- With a whole number `z`, and `s` and `t` in [0, 1], the hidden units `4m` to `4m + 3` are the
ReLUs of `z - m`, `z - m + 1`, `z - m + s` and `z - m + t`. These output weights make them add
`F m s t - F (m - 1) s t` if `m ≤ z`, and 0 if not, for an `F` that is affine in `s` and `t`. -/
def lookupWeight (F : Nat → R → R → R) (u : Nat) : R :=
  let change (s t : R) := F (u / 4) s t - if u / 4 = 0 then 0 else F (u / 4 - 1) s t
  match u % 4 with
  | 0 => change 0 0 - change 1 0 - change 0 1
  | 1 => change 0 0
  | 2 => change 1 0 - change 0 0
  | _ => change 0 1 - change 0 0

/-- Four hidden units for each phase, state and pair of tops. -/
def hiddenUnits (n k : Nat) : Nat := 4 * (2 * n * (k + 1) * (k + 1))

namespace StackMachine
variable (M : StackMachine n k)

/-- The first token of a step. A machine with no rule raises the halt flag and changes nothing. -/
def act (q : Fin n) (a b : Option (Fin k)) (s t : R) : Slots R :=
  acting ((M.rule q a b).getD (q, .keep, .keep)) (M.rule q a b).isNone a b s t

/-- The next token, for `z = ((phase * n + state) * (k + 1) + left top) * (k + 1) + right top`. -/
def table (z : Nat) (s t : R) : Slots R :=
  let q := z / (k + 1) / (k + 1)
  if h : q < n then M.act ⟨q, h⟩ (ofCode k (z / (k + 1) % (k + 1))) (ofCode k (z % (k + 1))) s t
  else resting (q - n) s t

def mlp (R : Type) [OrderedField R] : MLP R (n + 7) (hiddenUnits n k) where
  W₁ u := Slots.vec
    { tops := 1
      phase := ((n * (k + 1) * (k + 1) : Nat) : R)
      state := fun q => ((q * (k + 1) * (k + 1) : Nat) : R)
      leftScale := oneHot 2 (u.val % 4)
      rightScale := oneHot 3 (u.val % 4) }
  b₁ u := oneHot 1 (u.val % 4) - ((u.val / 4 : Nat) : R)
  W₂ c u := lookupWeight (fun z s t => (M.table z s t).vec c) u
  b₂ _ := 0

def layer (R : Type) [OrderedField R] : Decoder R (n + 7) (hiddenUnits n k) :=
  ⟨[leftHead n k, rightHead n k], M.mlp R⟩

def vectorLayer (R : Type) [OrderedField R] : VectorDecoder R (n + 7) (hiddenUnits n k) :=
  ⟨planeHead n k, M.mlp R⟩

end StackMachine
end AttnProof.Preisach.Machines
