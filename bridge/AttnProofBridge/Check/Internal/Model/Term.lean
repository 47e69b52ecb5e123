import AttnProof.BP.Spec.Token

/-!
# Allocating gates, with the zeros folded away

A node is a leaf or a gate, numbered in the order in which it was made. Node 0 is the leaf `zero`.
Each lemma starts from `values` that obey all gates so far, and so runs from the last gate back.
-/
namespace AttnProof.Check.Internal.Wiring
open BP Lean.Grind

abbrev Gate := Operation × Nat × Nat

structure Gates where
  next : Nat
  /-- Each gate with its own number. -/
  newestFirst : List (Nat × Gate)

/-- The node for an operation on two nodes. It is new unless one of them is zero. -/
def Gates.add (gates : Gates) (operation : Operation) (a b : Nat) : Nat × Gates :=
  bif a.beq 0 || b.beq 0 then (if operation = .sum then a.add b else 0, gates)
  else (gates.next, ⟨gates.next.add 1, (gates.next, operation, a, b) :: gates.newestFirst⟩)

/-- What one entry of a table needs done. -/
inductive Term
  | node (i : Nat)
  | gate (operation : Operation) (left right : Term)

def Term.emit (gates : Gates) : Term → Nat × Gates
  | node i => (i, gates)
  | gate operation left right =>
    let (a, gates) := left.emit gates
    let (b, gates) := right.emit gates
    gates.add operation a b

/-- Put the nodes of the first `count` terms in front of `nodes`. -/
def emitAll (term : Nat → Term) (nodes : List Nat) (gates : Gates) :
    (count : Nat) → List Nat × Gates
  | 0 => (nodes, gates)
  | count + 1 =>
    let (node, gates) := (term count).emit gates
    emitAll term (node :: nodes) gates count

/-- Add neighbours. An odd one waits at the end. -/
def pairUp : List Term → List Term
  | a :: b :: rest => .gate .sum a b :: pairUp rest
  | rest => rest

/-- The rounds leave one term, so the closing sum with zero makes no gate. -/
def sumInPairs (terms : List Term) : Term :=
  (Nat.repeat pairUp (terms.length.log2 + 1) terms).foldr (.gate .sum) (.node 0)

variable {R : Type} [ExpLogField R] {values : Nat → R} {gates : Gates}

def Term.value (values : Nat → R) : Term → R
  | node i => values i
  | gate operation left right => operation.apply (left.value values) (right.value values)

def Gates.ObeyedBy (gates : Gates) (values : Nat → R) : Prop :=
  ∀ i operation a b, (i, operation, a, b) ∈ gates.newestFirst →
    values i = operation.apply (values a) (values b)

theorem Gates.add_sound {operation : Operation} {a b : Nat} (zero : values 0 = 0)
    (obeyed : (gates.add operation a b).2.ObeyedBy values) : gates.ObeyedBy values ∧
      values (gates.add operation a b).1 = operation.apply (values a) (values b) := by
  simp only [add, Bool.cond_eq_ite, Bool.or_eq_true, Nat.beq_eq] at obeyed ⊢
  split <;> simp only [*, ↓reduceIte] at obeyed
  next folded =>
    refine ⟨obeyed, ?_⟩
    rcases folded with rfl | rfl <;> cases operation <;> simp [Operation.apply, zero] <;> grind
  · exact ⟨fun _ _ _ _ mem => obeyed _ _ _ _ (.tail _ mem), obeyed _ _ _ _ (.head _)⟩

theorem Term.emit_sound {term : Term} (zero : values 0 = 0)
    (obeyed : (term.emit gates).2.ObeyedBy values) :
    gates.ObeyedBy values ∧ values (term.emit gates).1 = term.value values := by
  induction term generalizing gates with
  | node => exact ⟨obeyed, rfl⟩
  | gate operation left right first second =>
    have ⟨obeyed, result⟩ := Gates.add_sound zero obeyed
    have ⟨obeyed, b⟩ := second obeyed
    have ⟨obeyed, a⟩ := first obeyed
    exact ⟨obeyed, by rw [value, ← a, ← b]; exact result⟩

theorem emitAll_sound {term : Nat → Term} {nodes : List Nat} {count : Nat} (zero : values 0 = 0)
    (obeyed : (emitAll term nodes gates count).2.ObeyedBy values) : gates.ObeyedBy values ∧
      (emitAll term nodes gates count).1.map values =
        (List.range count).map (fun i => (term i).value values) ++ nodes.map values := by
  induction count generalizing nodes gates with
  | zero => exact ⟨obeyed, rfl⟩
  | succ count ih =>
    have ⟨obeyed, rest⟩ := ih obeyed
    have ⟨obeyed, last⟩ := Term.emit_sound zero obeyed
    exact ⟨obeyed, rest.trans (by simpa [List.range_succ] using last)⟩

theorem sum_pairUp (terms : List Term) :
    sumOver (pairUp terms) (Term.value values) = sumOver terms (Term.value values) := by
  fun_induction pairUp terms <;>
    simp only [sum_cons, Term.value, Operation.apply, Semiring.add_assoc, *]

theorem value_sumInPairs (zero : values 0 = 0) (terms : List Term) :
    (sumInPairs terms).value values = sumOver terms (Term.value values) := by
  have folded (terms : List Term) : (terms.foldr (Term.gate .sum) (.node 0)).value values =
      sumOver terms (Term.value values) := by
    induction terms <;> simp [Term.value, Operation.apply, *]
  rw [sumInPairs, folded]
  induction terms.length.log2 + 1 <;> simp only [Nat.repeat, sum_pairUp, *]

end AttnProof.Check.Internal.Wiring
