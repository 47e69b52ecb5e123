import AttnProof.Preisach.Spec.Rate
import AttnProof.Preisach.Spec.ScalarNetwork

/-! # What relays, heads and networks ignore -/
namespace AttnProof.Preisach.Stutter

variable {T R X Y : Type} [OrderedField R] {d : Nat}

section Relay
variable [LE T] [DecidableLE T]

theorem step_repeat (relay : Relay T) (on : Bool) (x : T) :
    relay.step (relay.step on x) x = relay.step on x := by
  grind [Relay.step]

theorem step_between [Std.IsLinearOrder T] (relay : Relay T) (on : Bool) {a b c : T}
    (between : Between a b c) :
    relay.step (relay.step (relay.step on a) b) c = relay.step (relay.step on a) c := by
  grind [Relay.step, Between]

theorem pal_repeat (μ : Measure T R) : IgnoresRepeats (pal μ) := fun _ _ _ => by
  simp only [pal, Relay.state, List.foldl_append, List.foldl_cons, step_repeat]

theorem pal_between [Std.IsLinearOrder T] (μ : Measure T R) : IgnoresInBetween (pal μ) :=
  fun _ _ _ _ _ between => by
    simp only [pal, Relay.state, List.foldl_append, List.foldl_cons, step_between _ _ between]

end Relay

theorem multiHead_repeat (heads : List (PalHead R d)) : IgnoresRepeats (multiHead heads) :=
  fun _ _ _ => funext fun _ => by
    simp only [multiHead, List.map_append, List.map_cons, pal_repeat _ _ _ _]

theorem signal_affineToken (head : PalHead R d) (slope offset : Vec R d) (u : R) :
    head.signal (affineToken slope offset u) = dot head.input slope * u + head.signal offset := by
  have : dot head.input (affineToken slope offset u) =
      dot head.input slope * u + dot head.input offset := by
    simp only [dot, affineToken, sum_mul, ← sum_add]
    exact sum_congr (by grind)
  grind [PalHead.signal]

theorem between_affine {a b c : R} (between : Between a b c) (gain shift : R) :
    Between (gain * a + shift) (gain * b + shift) (gain * c + shift) := by
  have rising {gain x y : R} (h : 0 ≤ gain) (le : x ≤ y) := mul_le_mul_left le h
  rcases Std.le_total (a := 0) (b := gain) with sign | sign
  · rcases between with ⟨ab, bc⟩ | ⟨cb, ba⟩
    · exact .inl ⟨by have := rising sign ab; grind, by have := rising sign bc; grind⟩
    · exact .inr ⟨by have := rising sign cb; grind, by have := rising sign ba; grind⟩
  · have sign : 0 ≤ -gain := by grind
    rcases between with ⟨ab, bc⟩ | ⟨cb, ba⟩
    · exact .inr ⟨by have := rising sign bc; grind, by have := rising sign ab; grind⟩
    · exact .inl ⟨by have := rising sign ba; grind, by have := rising sign cb; grind⟩

theorem multiHead_affine (heads : List (PalHead R d)) (slope offset : Vec R d) :
    RateIndependent fun u : List R => multiHead heads (u.map (affineToken slope offset)) := by
  refine ⟨fun _ _ _ => ?_, fun _ a b c _ between => funext fun _ => sum_congr fun head _ => ?_⟩
  · simp only [List.map_append, List.map_cons, multiHead_repeat _ _ _ _]
  · simp only [List.map_append, List.map_cons, signal_affineToken,
      pal_between _ _ _ _ _ _ (between_affine between _ _)]

theorem apply_concat (layer : PalLayer R d) (xs : List (Vec R d)) (x : Vec R d) :
    layer.apply (xs ++ [x]) =
      layer.apply xs ++ [layer.pointwise fun c => x c + multiHead layer.heads (xs ++ [x]) c] := by
  rw [PalLayer.apply, List.mapIdx_concat, List.take_of_length_le (by simp)]
  congr 1
  exact List.mapIdx_eq_mapIdx_iff.mpr fun t inside => by rw [List.take_append_of_le_length inside]

/-- The first list is the second with one entry given twice. -/
inductive Doubled : List X → List X → Prop
  | last (xs : List X) (x : X) : Doubled (xs ++ [x] ++ [x]) (xs ++ [x])
  | concat {xs ys : List X} (x : X) : Doubled xs ys → Doubled (xs ++ [x]) (ys ++ [x])

theorem Doubled.append {xs ys : List X} (doubled : Doubled xs ys) (after : List X) :
    Doubled (xs ++ after) (ys ++ after) := by
  induction after generalizing xs ys with
  | nil => simpa using doubled
  | cons x after ih => simpa using ih (doubled.concat x)

theorem Doubled.same {xs ys : List X} (doubled : Doubled xs ys) {F : List X → Y}
    (ignores : IgnoresRepeats F) (after : List X) : F (xs ++ after) = F (ys ++ after) := by
  induction doubled generalizing after with
  | last xs x => simpa using ignores xs x after
  | concat x _ ih => simpa using ih (x :: after)

theorem Doubled.apply {xs ys : List (Vec R d)} (doubled : Doubled xs ys) (layer : PalLayer R d) :
    Doubled (layer.apply xs) (layer.apply ys) := by
  induction doubled with
  | last xs x =>
    have same := (Doubled.last xs x).same (multiHead_repeat layer.heads) []
    rw [List.append_nil, List.append_nil] at same
    rw [apply_concat, same, apply_concat]
    exact .last _ _
  | concat x doubled ih =>
    rw [apply_concat, apply_concat, doubled.same (multiHead_repeat layer.heads)]
    exact ih.concat _

theorem Doubled.last_same {xs ys : List (Vec R d)} (doubled : Doubled xs ys)
    (layers : List (PalLayer R d)) :
    (layers.foldl (fun xs layer => layer.apply xs) xs).getLast? =
      (layers.foldl (fun xs layer => layer.apply xs) ys).getLast? := by
  induction layers generalizing xs ys with
  | nil => cases doubled <;> simp
  | cons layer _ ih => exact ih (doubled.apply layer)

theorem output_repeat {net : Network R X Y d} (plain : net.Positionless) :
    IgnoresRepeats net.output := fun before x after => by
  have embeds (word : List X) : word.mapIdx net.embed = word.map (net.embed 0) :=
    List.ext_getElem (by simp) fun t _ _ => by simpa using plain t _
  have := ((Doubled.last (before.map (net.embed 0)) (net.embed 0 x)).append
    (after.map (net.embed 0))).last_same net.layers
  simpa [Network.output, embeds] using congrArg (Option.map net.readout) this

end AttnProof.Preisach.Stutter
