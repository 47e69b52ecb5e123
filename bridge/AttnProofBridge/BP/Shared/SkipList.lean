import AttnProof.BP.Spec.Plan

/-!
# Lists with logarithmic lookup, compiled or in the kernel

To the kernel an `Array` is a list, and a `HashMap` does not reduce. Myers' random-access stack
serves both: each cell also points far down the list.
-/
namespace AttnProof.Check.Internal
open BP

variable {α : Type}

/-- `far` is `tail` without its first `skipped` members. -/
inductive SkipList (α : Type)
  | nil
  | cons (head : α) (tail : SkipList α) (skipped : Nat) (far : SkipList α)

namespace SkipList

/-- Two jumps of equal length merge into one, as in a skew-binary counter. -/
def push (head : α) (tail : SkipList α) : SkipList α :=
  match tail with
  | cons _ _ first (cons _ _ second far) =>
    bif first.beq second then cons head tail (first + second + 2) far else cons head tail 0 tail
  | _ => cons head tail 0 tail

def get? : SkipList α → Nat → Option α
  | nil, _ => none
  | cons head _ _ _, 0 => some head
  | cons _ tail skipped far, i + 1 =>
    bif skipped.ble i then far.get? (i.sub skipped) else tail.get? i

def ofList (xs : List α) : SkipList α := xs.foldr push nil

inductive Holds : SkipList α → List α → Prop
  | nil : Holds nil []
  | cons {head tail skipped far xs} : Holds tail xs → Holds far (xs.drop skipped) →
    Holds (cons head tail skipped far) (head :: xs)

variable {list : SkipList α} {xs : List α}

theorem Holds.push (holds : list.Holds xs) (head : α) : (list.push head).Holds (head :: xs) := by
  unfold SkipList.push
  split
  · rw [Bool.cond_eq_ite]
    split
    · refine .cons holds ?_
      obtain _ | ⟨_, middle⟩ := holds
      generalize dropped : List.drop _ _ = ys at middle
      obtain _ | ⟨_, far⟩ := middle
      have := congrArg (List.drop (‹Nat› + 1)) dropped
      simp only [List.drop_drop, List.drop_succ_cons] at this ⊢
      grind
    · exact .cons holds holds
  · exact .cons holds holds

theorem Holds.get? (holds : list.Holds xs) (i : Nat) : list.get? i = xs[i]? := by
  induction holds generalizing i with
  | nil => rfl
  | cons _ _ tail far =>
    cases i <;> simp [SkipList.get?, tail, far, Bool.cond_eq_ite]
    grind

@[simp] theorem get?_ofList (xs : List α) : (ofList xs).get? = (xs[·]?) := by
  refine funext (Holds.get? ?_)
  induction xs with
  | nil => exact .nil
  | cons x _ ih => exact ih.push x

end SkipList

/-- The results of the steps so far. -/
structure Store (α : Type) where
  size : Nat
  newestFirst : SkipList α

namespace Store

def get? (store : Store α) (i : Nat) : Option α :=
  bif store.size.ble i then none else store.newestFirst.get? (store.size.sub i.succ)

/-- `BP.replay` without its quadratic cost. -/
def replay (rule : (Nat → Option α) → Step → Option α) (steps : List Step) (size : Nat := 0)
    (done : SkipList α := .nil) : Option (Store α) :=
  match steps with
  | [] => some ⟨size, done⟩
  | step :: rest =>
    match rule (get? ⟨size, done⟩) step with
    | none => none
    | some result => replay rule rest (size.add 1) (done.push result)

theorem replay_sound {rule : (Nat → Option α) → Step → Option α} {steps : List Step}
    {store : Store α} {done : SkipList α} {xs : List α} (holds : done.Holds xs.reverse)
    (replayed : replay rule steps xs.length done = some store) :
    ∃ results, BP.replay rule xs steps = some results ∧ store.get? = (results[·]?) := by
  have lookup {done : SkipList α} {xs : List α} (holds : done.Holds xs.reverse) :
      get? ⟨xs.length, done⟩ = (xs[·]?) := by
    funext i
    simp only [get?, holds.get?, Bool.cond_eq_ite, Nat.ble_eq, Nat.sub_eq]
    grind
  induction steps generalizing done xs with
  | nil => exact ⟨xs, rfl, Option.some.inj replayed ▸ lookup holds⟩
  | cons step rest ih =>
    rw [replay, lookup holds] at replayed
    split at replayed
    · contradiction
    next result made =>
      rw [BP.replay, made]
      exact ih (by simpa using holds.push result) (by simpa using replayed)

end Store
end AttnProof.Check.Internal
