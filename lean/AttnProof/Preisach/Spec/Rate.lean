/-! # What it means to ignore part of a history -/
namespace AttnProof.Preisach

variable {T X Y : Type}

/-- Giving a sample twice changes nothing. -/
def IgnoresRepeats (F : List X → Y) : Prop :=
  ∀ before x after, F (before ++ x :: x :: after) = F (before ++ x :: after)

/-- `b` lies between `a` and `c`, in either direction, ends included. -/
def Between [LE T] (a b c : T) : Prop := a ≤ b ∧ b ≤ c ∨ c ≤ b ∧ b ≤ a

/-- A sample between its two neighbours changes nothing. -/
def IgnoresInBetween [LE T] (F : List T → Y) : Prop :=
  ∀ before a b c after, Between a b c →
    F (before ++ a :: b :: c :: after) = F (before ++ a :: c :: after)

/-- `F` sees the path that the input takes, and not how fast it is sampled. -/
def RateIndependent [LE T] (F : List T → Y) : Prop := IgnoresRepeats F ∧ IgnoresInBetween F

end AttnProof.Preisach
