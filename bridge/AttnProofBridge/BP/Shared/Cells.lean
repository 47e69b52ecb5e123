import AttnProof.Foundation.Sum
import AttnProofBridge.BP.Shared.Align

/-!
# Tables of naturals, as decision trees

Each level of the tree branches on one variable, so products and sums walk their operands and
never compute an index. Whatever is missing reads as zero, so no lemma needs a shape.
-/
namespace AttnProof.Check.Internal

/-- `cons first rest` holds the subtree of state 0, then those of the later states. -/
inductive Cells
  | zero
  | entry (n : Nat)
  | cons (first rest : Cells)

namespace Cells

def value : Cells → Nat
  | entry n => n
  | _ => 0

def child : Cells → Nat → Cells
  | cons first _, 0 => first
  | cons _ rest, state + 1 => rest.child state
  | _, _ => zero

/-- The entry at which each variable `v` of the scope is in state `x v`. -/
def read (x : Nat → Nat) : List Nat → Cells → Nat
  | [], cells => cells.value
  | v :: scope, cells => read x scope (cells.child (x v))

/-- The subtrees of `count` states, from `start` on. -/
def ofFn (f : Nat → Cells) : (count start : Nat) → Cells
  | 0, _ => zero
  | count + 1, start => cons (f start) (ofFn f count (start.add 1))

def map (f : Cells → Cells) : Cells → Cells
  | cons first rest => cons (f first) (map f rest)
  | _ => zero

/-- Combine the subtrees state by state. `alone` handles what one side has beyond the other. -/
def zip (f : Cells → Cells → Cells) (alone : Cells → Cells) : Cells → Cells → Cells
  | cons a as, cons b bs => cons (f a b) (zip f alone as bs)
  | cons a as, _ => alone (cons a as)
  | _, bs => alone bs

def multiply : List (Nat × Side) → Cells → Cells → Cells
  | [], a, b => entry (a.value.mul b.value)
  | (_, .left) :: rest, a, b => a.map (multiply rest · b)
  | (_, .right) :: rest, a, b => b.map (multiply rest a ·)
  | (_, .both) :: rest, a, b => zip (multiply rest) (fun _ => zero) a b

def add : (scope : List Nat) → Cells → Cells → Cells
  | [], a, b => entry (a.value.add b.value)
  | _ :: scope, a, b => zip (add scope) id a b

/-- The sum of the subtrees of the first `count` states. -/
def addChildren (scope : List Nat) : (count : Nat) → Cells → Cells
  | 1, cons first _ => first
  | count + 2, cons first rest => add scope first (addChildren scope (count + 1) rest)
  | _, _ => zero

/-- Sum out `v`, which has `size` states. -/
def sumOut (v size : Nat) : (scope : List Nat) → Cells → Cells
  | [], cells => entry (size * cells.value)
  | w :: scope, cells =>
    bif w.beq v then addChildren scope size cells else cells.map (sumOut v size scope)

variable {x y : Nat → Nat} {scope : List Nat} {a b cells : Cells}

@[simp] theorem read_zero : read x scope zero = 0 := by
  induction scope <;> simp [read, value, child, *]

theorem read_congr (agree : ∀ v ∈ scope, x v = y v) : read x scope cells = read y scope cells := by
  induction scope generalizing cells <;> grind [read]

theorem child_ofFn {f : Nat → Cells} {count start state : Nat} (inRange : state < count) :
    (ofFn f count start).child state = f (start + state) := by
  induction count generalizing start state with
  | zero => contradiction
  | succ count ih => cases state <;> simp only [ofFn, child, Nat.add_eq] <;> grind

theorem child_map (f : Cells → Cells) (cells : Cells) (state : Nat) :
    (cells.map f).child state = f (cells.child state) ∨
      (cells.map f).child state = zero ∧ cells.child state = zero := by
  induction cells generalizing state <;> cases state <;> simp [map, child, *]

theorem child_zip (f : Cells → Cells → Cells) {alone : Cells → Cells} {single : Cells → Cells}
    (commutes : ∀ cells state, (alone cells).child state = single (cells.child state))
    (a b : Cells) (state : Nat) :
    (zip f alone a b).child state = f (a.child state) (b.child state) ∨
      (zip f alone a b).child state = single (a.child state) ∧ b.child state = zero ∨
      (zip f alone a b).child state = single (b.child state) ∧ a.child state = zero := by
  induction a generalizing b state <;> cases b <;> cases state <;> simp [zip, child, *]

theorem read_multiply {all : List (Nat × Side)} {vs ws : List Nat} (aligned : Aligned all vs ws) :
    read x (all.map (·.1)) (multiply all a b) = read x vs a * read x ws b := by
  induction aligned generalizing a b with
  | nil => rfl
  | @left v all _ _ _ ih =>
    rcases child_map (multiply all · b) a (x v) with h | h <;> simp [multiply, read, h, ih]
  | @right v all _ _ _ ih =>
    rcases child_map (multiply all a ·) b (x v) with h | h <;> simp [multiply, read, h, ih]
  | @both v all _ _ _ ih =>
    rcases child_zip (multiply all) (alone := fun _ => zero) (single := fun _ => zero)
      (by simp [child]) a b (x v) with h | h | h <;> simp [multiply, read, h, ih]

theorem read_add : read x scope (add scope a b) = read x scope a + read x scope b := by
  induction scope generalizing a b with
  | nil => rfl
  | cons v scope ih =>
    rcases child_zip (add scope) (alone := id) (single := id) (fun _ _ => rfl) a b (x v)
      with h | h | h <;> simp [add, read, h, ih]

theorem read_addChildren {count : Nat} : (read x scope (addChildren scope count cells) : Rat) =
    ∑ state ∈ List.range count, (read x scope (cells.child state) : Rat) := by
  fun_induction addChildren scope count cells with
  | case1 => simp [child, Rat.add_zero]
  | case2 count first rest ih =>
    rw [read_add, Rat.natCast_add, ih, List.range_succ_eq_map (n := count + 1), sum_cons, sum_map]
    rfl
  | case3 count cells one more =>
    rw [sum_eq_zero, read_zero]
    · rfl
    · intro state mem
      match count, cells with
      | 0, _ => contradiction
      | 1, cons _ _ => exact (one _ _ rfl rfl).elim
      | _ + 2, cons _ _ => exact (more _ _ _ rfl rfl).elim
      | _ + 1, zero | _ + 1, entry _ => simp [child]

theorem read_sumOut {v size : Nat} (distinct : scope.Nodup) :
    (read x (scope.erase v) (sumOut v size scope cells) : Rat) =
      ∑ state ∈ List.range size,
        (read (fun w => if w = v then state else x w) scope cells : Rat) := by
  induction scope generalizing cells with
  | nil => simp [sumOut, read, value, sum_const]
  | cons w scope ih =>
    by_cases same : w = v
    · simp only [sumOut, same, Nat.beq_refl, cond_true, List.erase_cons_head, read_addChildren,
        read, if_true]
      exact sum_congr fun state _ => congrArg _ (read_congr (by grind))
    · rcases child_map (sumOut v size scope) cells (x w) with h | h <;>
        simp [sumOut, read, Bool.cond_eq_ite, same, h, ih distinct.tail, sum_const]

end Cells
end AttnProof.Check.Internal
