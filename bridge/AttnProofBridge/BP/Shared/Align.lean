/-! # Merging two increasing lists of variables -/
namespace AttnProof.Check.Internal

/-- Which of two tables mentions a variable. -/
inductive Side | left | right | both

/-- The inner loop of `align`, apart so that both recursions are structural. -/
def alignHead (v : Nat) (alignTail : List Nat → List (Nat × Side)) : List Nat → List (Nat × Side)
  | [] => (v, .left) :: alignTail []
  | w :: ws =>
    if v < w then (v, .left) :: alignTail (w :: ws)
    else if v = w then (v, .both) :: alignTail ws
    else (w, .right) :: alignHead v alignTail ws

def align : List Nat → List Nat → List (Nat × Side)
  | [], ws => ws.map (·, .right)
  | v :: vs, ws => alignHead v (align vs) ws

def union (vs ws : List Nat) : List Nat := (align vs ws).map (·.1)

/-- The distinct members, in increasing order. -/
def increasing (vs : List Nat) : List Nat := vs.foldr (fun v => union [v]) []

/-- The first list interleaves the other two, and says where each member came from. -/
inductive Aligned : List (Nat × Side) → List Nat → List Nat → Prop
  | nil : Aligned [] [] []
  | left {v all vs ws} : Aligned all vs ws → Aligned ((v, .left) :: all) (v :: vs) ws
  | right {v all vs ws} : Aligned all vs ws → Aligned ((v, .right) :: all) vs (v :: ws)
  | both {v all vs ws} : Aligned all vs ws → Aligned ((v, .both) :: all) (v :: vs) (v :: ws)

theorem align_aligned (vs ws : List Nat) : Aligned (align vs ws) vs ws := by
  induction vs generalizing ws with
  | nil => induction ws with
    | nil => exact .nil
    | cons _ _ ih => exact .right ih
  | cons v vs outer => induction ws with
    | nil => exact .left (outer _)
    | cons w ws inner =>
      rw [align, alignHead]
      split
      · exact .left (outer _)
      split
      next same => exact same ▸ .both (outer _)
      · exact .right inner

variable {v : Nat} {vs ws : List Nat}

theorem mem_union : v ∈ union vs ws ↔ v ∈ vs ∨ v ∈ ws := by
  have aligned := align_aligned vs ws
  rw [union]
  generalize align vs ws = all at aligned
  induction aligned <;> simp only [List.map, List.mem_cons] <;> grind

theorem union_sorted (left : vs.Pairwise (· < ·)) (right : ws.Pairwise (· < ·)) :
    (union vs ws).Pairwise (· < ·) := by
  induction vs generalizing ws with
  | nil => simpa [union, align, Function.comp_def] using right
  | cons v vs outer => induction ws with
    | nil =>
      exact .cons (fun _ mem => List.rel_of_pairwise_cons left (by simpa using mem_union.mp mem))
        (outer left.tail right)
    | cons w ws inner =>
      have unfolded : union (v :: vs) (w :: ws) = if v < w then v :: union vs (w :: ws)
          else if v = w then v :: union vs ws else w :: union (v :: vs) ws := by
        simp only [union, align, alignHead, apply_ite (List.map _), List.map_cons]
      have ⟨afterLeft, restLeft⟩ := List.pairwise_cons.mp left
      have ⟨afterRight, restRight⟩ := List.pairwise_cons.mp right
      simp only [unfolded, apply_ite (List.Pairwise _), List.pairwise_cons, outer restLeft right,
        outer restLeft restRight, inner restRight, mem_union]
      grind

theorem mem_increasing : v ∈ increasing vs ↔ v ∈ vs := by
  unfold increasing
  induction vs <;> simp [mem_union, *]

theorem increasing_sorted : (increasing vs).Pairwise (· < ·) := by
  induction vs with
  | nil => exact .nil
  | cons _ _ ih => exact union_sorted (by simp) ih

end AttnProof.Check.Internal
