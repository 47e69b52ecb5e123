import AttnProof.Preisach.Spec.Rate

/-! # The extremum stack, and what it forgets -/
namespace AttnProof.Preisach

variable {T Y : Type}

/-- `x` is strictly above `y` if `up`, and strictly below it if not. -/
def Beyond [LT T] (up : Bool) (x y : T) : Prop := if up then y < x else x < y

instance [LT T] [DecidableLT T] (up : Bool) (x y : T) : Decidable (Beyond up x y) :=
  inferInstanceAs (Decidable (if up then y < x else x < y))

/-- Alternating extrema, from a maximum if `up`. The last maximum of a history is the first sample
that is strictly above all later ones. -/
def extrema [LT T] [DecidableLT T] (up : Bool) : List T → List T
  | [] => []
  | x :: later => if ∀ y ∈ later, Beyond up x y then x :: extrema (!up) later else extrema up later

/-- The last global maximum, the last minimum after it, the last maximum after that, and so on. -/
def stack [LT T] [DecidableLT T] (u : List T) : List T := extrema true u

def FactorsThroughStack [LT T] [DecidableLT T] (F : List T → Y) : Prop :=
  ∃ G : List T → Y, ∀ u, F u = G (stack u)

/-- Two samples that both lie between their outer neighbours change nothing. -/
def IgnoresInnerLoops [LE T] (F : List T → Y) : Prop :=
  ∀ before a b c d after, Between a b d → Between a c d →
    F (before ++ a :: b :: c :: d :: after) = F (before ++ a :: d :: after)

/-- What `IgnoresInBetween` and `IgnoresInnerLoops` say of an `a` = −∞ in front of the history. -/
def IgnoresLowStart [LE T] (F : List T → Y) : Prop :=
  (∀ b c after, b ≤ c → F (b :: c :: after) = F (c :: after)) ∧
    ∀ b c d after, b ≤ d → c ≤ d → F (b :: c :: d :: after) = F (d :: after)

end AttnProof.Preisach
