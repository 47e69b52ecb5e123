import AttnProof.Preisach.Spec.Network

/-!
# Networks as maps of signals

A signal gives a value at every position. A layer maps signals to signals, and a relay is the
temporal operator Since.
-/
namespace AttnProof.Preisach.Signal
open Lean.Grind

variable {R X Y : Type} {d : Nat}

/-- The first `n` values of a signal. -/
def first (s : Nat → X) (n : Nat) : List X := (List.range n).map s

@[simp] theorem first_zero (s : Nat → X) : first s 0 = [] := rfl

theorem first_succ (s : Nat → X) (n : Nat) : first s (n + 1) = first s n ++ [s n] := by
  simp [first, List.range_succ]

@[simp] theorem length_first (s : Nat → X) (n : Nat) : (first s n).length = n := by simp [first]

@[simp] theorem getElem_first (s : Nat → X) {n t : Nat} (inside : t < (first s n).length) :
    (first s n)[t] = s t := by simp [first]

theorem getElem?_first (s : Nat → X) {n t : Nat} (inside : t < n) :
    (first s n)[t]? = some (s t) := by simp [inside]

theorem map_first (f : X → Y) (s : Nat → X) (n : Nat) :
    (first s n).map f = first (fun t => f (s t)) n := List.map_map

theorem take_first (s : Nat → X) {m n : Nat} (le : m ≤ n) : (first s n).take m = first s m :=
  List.ext_getElem (by simp; omega) (by simp)

theorem exists_first {word : List X} (nonempty : word ≠ []) : ∃ s t, word = first s (t + 1) :=
  have := List.length_pos_iff.mpr nonempty
  ⟨fun t => word[t]?.getD (word.head nonempty), word.length - 1,
    List.ext_getElem (by simp; omega) fun t inside _ => by simp [inside]⟩

/-- `start` held at some time up to `t`, and `keep` has held at all later times up to `t`. -/
def Since (keep start : Nat → Prop) (t : Nat) : Prop :=
  ∃ j, j ≤ t ∧ start j ∧ ∀ k, j < k → k ≤ t → keep k

variable {keep start keep' start' : Nat → Prop} {t : Nat}

theorem since_zero : Since keep start 0 ↔ start 0 :=
  ⟨fun ⟨_, le, h, _⟩ => Nat.le_zero.mp le ▸ h, fun h => ⟨0, Nat.le_refl _, h, by omega⟩⟩

theorem since_succ :
    Since keep start (t + 1) ↔ start (t + 1) ∨ keep (t + 1) ∧ Since keep start t := by
  constructor
  · intro ⟨j, le, started, kept⟩
    by_cases now : j = t + 1
    · exact .inl (now ▸ started)
    · exact .inr ⟨kept _ (by omega) (by omega), j, by omega, started, by grind⟩
  · rintro (started | ⟨still, j, le, started, kept⟩)
    · exact ⟨t + 1, by omega, started, by omega⟩
    · exact ⟨j, by omega, started, by grind⟩

theorem since_congr (keeps : ∀ k, k ≤ t → (keep k ↔ keep' k))
    (starts : ∀ k, k ≤ t → (start k ↔ start' k)) : Since keep start t ↔ Since keep' start' t :=
  exists_congr fun _ => by grind

variable [OrderedField R]

theorem state_first (relay : Relay R) (s : Nat → R) (t : Nat) :
    relay.state (first s (t + 1)) ↔
      Since (fun k => ¬ s k ≤ relay.β) (fun j => relay.α ≤ s j) t := by
  induction t with
  | zero => simp [since_zero, first_succ, Relay.state, Relay.step]
  | succ t ih =>
    rw [since_succ, ← ih, first_succ, Relay.state, List.foldl_append, ← Relay.state]
    grind [Relay.step]

theorem natCast_inj {a b : Nat} : (a : R) = (b : R) ↔ a = b :=
  ⟨fun same => Nat.le_antisymm (OrderedRing.le_of_natCast_le_natCast _ _ (Std.le_of_eq same))
    (OrderedRing.le_of_natCast_le_natCast _ _ (Std.le_of_eq same.symm)), congrArg _⟩

def through (layer : PalLayer R d) (s : Nat → Vec R d) (t : Nat) : Vec R d :=
  layer.pointwise fun c => s t c + multiHead layer.heads (first s (t + 1)) c

def run : List (PalLayer R d) → (Nat → Vec R d) → Nat → Vec R d
  | [], s => s
  | layer :: layers, s => run layers (through layer s)

theorem run_append (lower upper : List (PalLayer R d)) (s : Nat → Vec R d) :
    run (lower ++ upper) s = run upper (run lower s) := by
  induction lower generalizing s <;> simp [run, *]

theorem through_no_heads (f : Vec R d → Vec R d) (s : Nat → Vec R d) :
    through ⟨[], f⟩ s = fun t => f (s t) :=
  funext fun _ => congrArg f (funext fun _ => Semiring.add_zero _)

/-- The head that feeds coordinate `source` to its relays and adds their sum to `target`. -/
def wire (source target : Fin d) (μ : Measure R R) : PalHead R d :=
  ⟨fun c => if c = source then 1 else 0, 0, μ, fun c => if c = target then 1 else 0⟩

theorem signal_wire (source target : Fin d) (μ : Measure R R) (x : Vec R d) :
    (wire source target μ).signal x = x source := by
  rw [PalHead.signal, dot, sum_fin_eq_single source] <;> grind [wire]

theorem through_wire (source target : Fin d) (μ : Measure R R) (s : Nat → Vec R d) (t : Nat)
    (c : Fin d) : through ⟨[wire source target μ], id⟩ s t c =
      if c = target then s t c + pal μ (first (fun k => s k source) (t + 1)) else s t c := by
  simp only [through, multiHead, sum_cons, sum_nil, map_first, signal_wire, id]
  grind [wire]

theorem apply_first (layer : PalLayer R d) (s : Nat → Vec R d) (n : Nat) :
    layer.apply (first s n) = first (through layer s) n :=
  List.ext_getElem (by simp [PalLayer.apply]) fun t _ inside => by
    simp [PalLayer.apply, through, take_first s (length_first _ n ▸ inside : t < n)]

theorem output_nil (net : Network R X Y d) : net.output [] = none := by
  have (layers : List (PalLayer R d)) : layers.foldl (fun xs layer => layer.apply xs) [] = [] := by
    induction layers <;> simp_all [PalLayer.apply]
  simp [Network.output, this]

theorem output_first (net : Network R X Y d) (word : Nat → X) (t : Nat) :
    net.output (first word (t + 1)) =
      some (net.readout (run net.layers (fun k => net.embed k (word k)) t)) := by
  have embeds : (first word (t + 1)).mapIdx net.embed =
      first (fun k => net.embed k (word k)) (t + 1) := List.ext_getElem (by simp) (by simp)
  have runs (layers : List (PalLayer R d)) (s : Nat → Vec R d) :
      layers.foldl (fun xs layer => layer.apply xs) (first s (t + 1)) =
        first (run layers s) (t + 1) := by
    induction layers generalizing s <;> simp [run, apply_first, *]
  rw [Network.output, embeds, runs]
  simp [first_succ]

end AttnProof.Preisach.Signal
