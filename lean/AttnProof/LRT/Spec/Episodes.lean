import AttnProof.Foundation.Activation

/-!
# Episodes, on finite spaces

The paper's Section 2. A task is drawn, and then labelled points and a query from that task. Every
label is a fair coin.
-/
namespace AttnProof.LRT

/-- A prior on `tasks` tasks, each with a distribution on `n` points for each class. -/
structure TaskFamily (R : Type) (tasks n : Nat) where
  prior : Fin tasks → R
  likelihood : Fin tasks → Bool → Fin n → R

/-- Points with their labels. -/
abbrev Sample (n : Nat) := List (Fin n × Bool)

/-- Every context of the given length. -/
def contexts (n : Nat) : (length : Nat) → List (Sample n)
  | 0 => [[]]
  | length + 1 => (contexts n length).flatMap fun rest =>
    (List.finRange n).flatMap fun x => [(x, false) :: rest, (x, true) :: rest]

variable {R : Type} [ExpLogField R] {tasks n : Nat}

/-- The chance of answering class 1, for a classifier that follows the sign of its logit. -/
def bySign (logOdds : R) : R := if 0 < logOdds then 1 else 0

namespace TaskFamily
variable (family : TaskFamily R tasks n)

/-- The prior and the likelihoods are distributions, with no zero. -/
structure Proper : Prop where
  prior_pos : ∀ task, 0 < family.prior task
  prior_total : ∑ task < tasks, family.prior task = 1
  likelihood_pos : ∀ task label x, 0 < family.likelihood task label x
  likelihood_total : ∀ task label, ∑ x < n, family.likelihood task label x = 1

/-- The chance of drawing this task, and then these labelled points. -/
def chance (task : Fin tasks) (points : Sample n) : R :=
  family.prior task * (∏ point ∈ points, family.likelihood task point.2 point.1 / 2)

/-- The chance of these labelled points, whatever the task. -/
def marginal (points : Sample n) : R := ∑ task < tasks, family.chance task points

/-- The left side of Equation 2: the log-odds of class 1, given the query and the context alone. -/
def contextLogit (context : Sample n) (x : Fin n) : R :=
  log (family.marginal ((x, true) :: context) / family.marginal ((x, false) :: context))

/-- The right side of Equation 2: the log-likelihood ratio of the true task. -/
def oracleLogit (task : Fin tasks) (x : Fin n) : R :=
  log (family.likelihood task true x / family.likelihood task false x)

/-- The likelihood of a point, averaged over the tasks by their posterior given the context. -/
def predictive (context : Sample n) (label : Bool) (x : Fin n) : R :=
  ∑ task < tasks,
    family.chance task context / family.marginal context * family.likelihood task label x

/-- The chance of naming the query's class, where `classify` is the chance of answering class 1. -/
def accuracy (length : Nat) (classify : Fin tasks → Sample n → Fin n → R) : R :=
  ∑ context ∈ contexts n length, ∑ x < n, ∑ task < tasks,
    (classify task context x * family.chance task ((x, true) :: context) +
      (1 - classify task context x) * family.chance task ((x, false) :: context))

/-- The accuracy of the oracle, which is told the task. -/
def oracleAccuracy (length : Nat) : R :=
  family.accuracy length fun task _ x => bySign (family.oracleLogit task x)

/-- The accuracy of the Bayes classifier that sees only the context and the query. -/
def ceiling (length : Nat) : R :=
  family.accuracy length fun _ context x => bySign (family.contextLogit context x)

end TaskFamily
end AttnProof.LRT
