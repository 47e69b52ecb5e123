import AttnProof.BP.Proofs.GatePass
import AttnProof.BP.Spec.PointerLayer

/-! # How far pointer layers see -/
namespace AttnProof.BP

variable {α : Type} {n : Nat}

/-- The inputs from which a chain of pointers leads to token `i`. -/
def PointerLayer.cone : List (PointerLayer α n) → Fin n → List (Fin n)
  | [], i => [i]
  | layer :: later, i => cone later i ++ (cone later i).map layer.left ++
    (cone later i).map layer.right

theorem PointerLayer.length_cone (layers : List (PointerLayer α n)) (i : Fin n) :
    (cone layers i).length = 3 ^ layers.length := by
  induction layers <;> simp [cone, *] <;> omega

theorem PointerLayer.dependsOnlyOn_cone (layers : List (PointerLayer α n)) (i : Fin n) :
    DependsOnlyOn (runPointerLayers layers · i) (cone layers i) := by
  induction layers with
  | nil => exact fun _ _ same => same i (.head _)
  | cons layer later ih =>
    intro x y same
    simp only [cone, List.forall_mem_append, List.forall_mem_map] at same
    exact ih _ _ fun j mem => by
      simp only [apply, same.1.1 j mem, same.1.2 j mem, same.2 j mem]

/-! ## Layers that see as far as can be -/

/-- Each token takes the OR of itself and of the tokens one and two strides on. -/
def PointerLayer.stride (stride : Nat) : PointerLayer Bool n where
  left i := ⟨(i + stride) % n, Nat.mod_lt _ i.pos⟩
  right i := ⟨(i + 2 * stride) % n, Nat.mod_lt _ i.pos⟩
  update _ own left right := own || left || right

def PointerLayer.tripling (depth : Nat) : List (PointerLayer Bool n) :=
  (List.range depth).map fun l => stride (3 ^ l)

/-- After `depth` layers a token holds the OR of a window of `3 ^ depth` inputs. -/
theorem PointerLayer.run_tripling (x : Fin n → Bool) (depth : Nat) (i : Fin n)
    (fits : i + 3 ^ depth ≤ n) : runPointerLayers (tripling depth) x i ↔
      ∃ j : Fin n, i.val ≤ j ∧ j.val < i + 3 ^ depth ∧ x j := by
  induction depth generalizing i with
  | zero =>
    exact ⟨fun set => ⟨i, by omega, by omega, set⟩,
      fun ⟨j, _, _, set⟩ => (by omega : j = i) ▸ set⟩
  | succ depth ih =>
    have : 0 < 3 ^ depth := Nat.pow_pos (by decide)
    have left : ((stride (3 ^ depth)).left i).val = i + 3 ^ depth := Nat.mod_eq_of_lt (by omega)
    have right : ((stride (3 ^ depth)).right i).val = i + 2 * 3 ^ depth :=
      Nat.mod_eq_of_lt (by omega)
    have step : runPointerLayers (tripling (depth + 1)) x i =
        (runPointerLayers (tripling depth) x i ||
          runPointerLayers (tripling depth) x ((stride (3 ^ depth)).left i) ||
          runPointerLayers (tripling depth) x ((stride (3 ^ depth)).right i)) := by
      rw [tripling, List.range_succ, List.map_append, runPointerLayers, List.foldl_append]
      rfl
    rw [step, Bool.or_eq_true, Bool.or_eq_true, ih _ (by omega), ih _ (by omega), ih _ (by omega),
      ← exists_or, ← exists_or]
    exact exists_congr fun j => by cases x j <;> simp <;> omega

theorem PointerLayer.tripling_needs_all {depth : Nat} {seen : List (Fin (3 ^ depth))}
    (only : DependsOnlyOn (runPointerLayers (tripling depth) · ⟨0, Nat.pow_pos (by decide)⟩) seen)
    (j : Fin (3 ^ depth)) : j ∈ seen := Decidable.by_contra fun unseen => by
  have same := Bool.eq_iff_iff.mp (only (· = j) (fun _ => false) (by grind))
  simp [run_tripling] at same

/-! ## The constructed layer -/

/-- What the constructed layer makes of a token and the two that it points at. -/
def gateUpdate {R : Type} [ExpLogField R] (own left right : Vec R 14) : Vec R 14 :=
  let attended : Vec R 14 := fun slot => own slot +
    if slot = Slot.leftLog then left Slot.log else if slot = Slot.leftFlag then left Slot.flag
    else if slot = Slot.rightLog then right Slot.log
    else if slot = Slot.rightFlag then right Slot.flag else 0
  fun slot => attended slot + gateLayer.feedForward.apply attended slot

theorem gateLayer_apply_eq_gateUpdate {R : Type} [ExpLogField R] {x : Tokens R n 14}
    {i left right : Fin n} (held : positionCode.HeldBy x)
    (first : x i Slot.leftPointer = (left.val : R))
    (second : x i Slot.rightPointer = (right.val : R)) :
    gateLayer.apply hardAttention x i = gateUpdate (x i) (x left) (x right) := by
  have attended := funext (attentionBlock_gateLayer hardAttention x i)
  simp only [fetched_hard held first, fetched_hard held second] at attended
  funext slot
  simp only [Layer.apply, gateUpdate, attended]

/-- No pass changes the position code or the pointers, so every pass is the same pointer layer. -/
theorem gateLayer_run_eq_pointerLayers {R : Type} [ExpLogField R] {x : Tokens R n 14}
    {left right : Fin n → Fin n} (held : positionCode.HeldBy x)
    (points : ∀ i, x i Slot.leftPointer = ((left i).val : R) ∧
      x i Slot.rightPointer = ((right i).val : R)) (passes : Nat) :
    gateLayer.run hardAttention passes x =
      runPointerLayers (List.replicate passes ⟨left, right, fun _ => gateUpdate⟩) x := by
  have wiring (passes : Nat) (i : Fin n) (slot : Fin 14) (early : slot < Slot.log) :
      gateLayer.run hardAttention passes x i slot = x i slot := by
    induction passes with
    | zero => rfl
    | succ _ ih => exact (gateLayer_apply_wiring _ _ i early).trans ih
  induction passes with
  | zero => rfl
  | succ passes ih =>
    rw [List.replicate_succ', runPointerLayers, List.foldl_append,
      ← runPointerLayers.eq_1 _ x, ← ih]
    refine funext fun i => gateLayer_apply_eq_gateUpdate (x := gateLayer.run _ passes x) ?_
      ((wiring _ _ _ (by decide)).trans (points i).1)
      ((wiring _ _ _ (by decide)).trans (points i).2)
    simpa (disch := decide) only [PositionCode.HeldBy, wiring] using held

end AttnProof.BP
