import AttnProof.BP.Spec.Update
import AttnProof.Foundation.Matrix

/-! # Ordinary feed-forward networks of one hidden layer and one output -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {inputs hidden : Nat}

structure Perceptron (R : Type) (inputs hidden : Nat) where
  W₁ : Mat R hidden inputs
  b₁ : Vec R hidden
  W₂ : Vec R hidden
  b₂ : R

/-- W₂ f(W₁ x + b₁) + b₂, for the activation f. -/
def Perceptron.apply (net : Perceptron R inputs hidden) (f : R → R) (x : Vec R inputs) : R :=
  (dot net.W₂ fun u => f (mulVec net.W₁ x u + net.b₁ u)) + net.b₂

/-- σ(W₂ σ(W₁ x + b₁) + b₂), the paper's sigmoid feed-forward. -/
def Perceptron.probability (net : Perceptron R inputs hidden) (x : Vec R inputs) : R :=
  sigmoid (net.apply sigmoid x)

/-- The vector (a, b). -/
def pairVec (a b : R) : Vec R 2 := fun i => if i = 0 then a else b

/-- With the activation f, the network maps the log-odds of any two uncertain beliefs exactly to
the log-odds of their posterior. -/
def Perceptron.UpdatesExactly (net : Perceptron R 2 hidden) (f : R → R) : Prop :=
  ∀ a b, Uncertain a → Uncertain b →
    net.apply f (pairVec (logit a) (logit b)) = logit (update a b)

/-- f(x + y) - f(-x - y), in two hidden units. -/
def adder : Perceptron R 2 2 where
  W₁ := fun u _ => if u = 0 then 1 else -1
  b₁ _ := 0
  W₂ := pairVec 1 (-1)
  b₂ := 0

end AttnProof.BP
