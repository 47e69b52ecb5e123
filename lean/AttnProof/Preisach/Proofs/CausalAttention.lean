import AttnProof.Attention.Proofs.Lookup
import AttnProof.Preisach.Proofs.Signal
import AttnProof.Preisach.Spec.CausalAttention

/-!
# A relay is a head of causal hard attention

The head's key says whether a sample reaches either threshold, and its value whether it reaches the
upper one. Each token carries these two bits for every relay, after its own coordinates.
-/
namespace AttnProof.Preisach.RelayHeads
open Signal Lean.Grind

variable {R X Y U : Type} [OrderedField R] {n d : Nat}

theorem exists_rightmost_best (score : Nat → R) (t : Nat) :
    ∃ j, j ≤ t ∧ ∀ k, k ≤ t → score k ≤ score j ∧ (j < k → score k < score j) := by
  induction t with
  | zero => exact ⟨0, by grind⟩
  | succ t ih =>
    have ⟨j, le, best⟩ := ih
    by_cases beats : score j ≤ score (t + 1)
    · exact ⟨t + 1, by omega, fun k _ => by have := best k; grind⟩
    · exact ⟨j, by omega, fun k _ => by have := best k; grind⟩

theorem sum_rightmostAttention {scores : Fin n → R} {i j : Fin n} (le : j ≤ i)
    (best : ∀ k, k ≤ i → scores k ≤ scores j ∧ (j < k → scores k < scores j)) (f : Fin n → R) :
    ∑ k < n, rightmostAttention i scores k * f k = f j := by
  rw [sum_fin_eq_single j, rightmostAttention, if_pos ⟨le, best⟩, Semiring.one_mul]
  intro k other
  rw [rightmostAttention, if_neg, Semiring.zero_mul]
  intro ⟨inside, rival⟩
  have := best k inside
  have := rival j le
  clear best rival
  grind

def fires (relay : Relay R) (u : R) : R := if relay.α ≤ u ∨ u ≤ relay.β then 1 else 0

def sets (relay : Relay R) (u : R) : R := if relay.α ≤ u then 1 else 0

theorem state_of_best (relay : Relay R) (u : Nat → R) {j t : Nat} (le : j ≤ t)
    (best : ∀ k, k ≤ t → fires relay (u k) ≤ fires relay (u j) ∧
      (j < k → fires relay (u k) < fires relay (u j))) :
    relay.state (first u (t + 1)) ↔ relay.α ≤ u j := by
  rw [state_first]
  constructor
  · intro ⟨i, inside, started, kept⟩
    have := best i inside
    have := kept j
    clear best kept
    grind [fires]
  · refine fun started => ⟨j, le, started, fun k later inside => ?_⟩
    have := (best k inside).2 later
    clear best
    grind [fires]

variable (features : List (Vec R d → R))

/-- A token, followed by its features. -/
def widen (x : Vec R d) : Vec R (d + features.length) := Fin.addCases x fun i => features.get i x

def narrow {m : Nat} (y : Vec R (d + m)) : Vec R d := fun c => y (c.castAdd m)

omit [OrderedField R] in
theorem narrow_widen (x : Vec R d) : narrow (widen features x) = x :=
  funext fun c => by rw [narrow, widen, Fin.addCases_left]

/-- On widened tokens, some attention heads write `F` of the history. -/
def Writes (F : List (Vec R d) → Vec R d) : Prop :=
  ∃ heads : List (Head R (d + features.length) 1), ∀ (n : Nat) (s : Nat → Vec R d) (i : Fin n) c,
    ∑ head ∈ heads, head.attend (rightmostAttention i) (fun j => widen features (s j)) i
      (Fin.castAdd _ c) = F (first s (i + 1)) c

variable {features}

theorem Writes.sum {F : U → List (Vec R d) → Vec R d} (terms : List U)
    (writes : ∀ a ∈ terms, Writes features (F a)) :
    Writes features fun xs c => ∑ a ∈ terms, F a xs c := by
  induction terms with
  | nil => exact ⟨[], fun _ _ _ _ => rfl⟩
  | cons a terms ih =>
    have ⟨⟨own, works⟩, others⟩ := List.forall_mem_cons.mp writes
    have ⟨rest, restWorks⟩ := ih others
    exact ⟨own ++ rest, fun _ _ _ _ => by rw [sum_append, works, restWorks]; rfl⟩

def relayFeatures (head : PalHead R d) (relay : Relay R) : List (Vec R d → R) :=
  [fun _ => 1, fun x => fires relay (head.signal x), fun x => sets relay (head.signal x)]

theorem writes_relay (head : PalHead R d) (relay : Relay R) (weight : R)
    (has : ∀ f ∈ relayFeatures head relay, f ∈ features) :
    Writes features fun xs c =>
      head.output c * if relay.state (xs.map head.signal) then weight else 0 := by
  have slot (f) (mem : f ∈ relayFeatures head relay) : ∃ i, ∀ x, widen features x i = f x :=
    have ⟨i, names⟩ := List.get_of_mem (has f mem)
    ⟨i.natAdd d, fun x => by rw [widen, Fin.addCases_right, names]⟩
  have ⟨query, isQuery⟩ := slot _ (.head _)
  have ⟨key, isKey⟩ := slot _ (.tail _ (.head _))
  have ⟨value, isValue⟩ := slot _ (.tail _ (.tail _ (.head _)))
  refine ⟨[⟨crossProject query 0, crossProject key 0, crossProject value 0,
    fun i _ => widen features (fun c => head.output c * weight) i⟩], fun n s i c => ?_⟩
  have ⟨j, le, best⟩ := exists_rightmost_best (fun k => fires relay (head.signal (s k))) i
  have on := state_of_best relay (fun k => head.signal (s k)) le best
  have picks := sum_rightmostAttention (scores := fun k : Fin n => fires relay (head.signal (s k)))
    (i := i) (j := ⟨j, by omega⟩) le fun k => best k
  simp only [sum_cons, sum_nil, Head.attend]
  unfold Head.score
  simp only [dot_mulVec_crossProject, mulVec_crossProject, if_true, isQuery, isKey, isValue,
    Semiring.one_mul, picks]
  simp only [mulVec, dot, sum_fin_succ, List.finRange_zero, sum_nil, widen, Fin.addCases_left,
    if_true, map_first, on, sets]
  clear picks on best slot has isQuery isKey isValue
  grind

def layerFeatures (layer : PalLayer R d) : List (Vec R d → R) :=
  layer.heads.flatMap fun head => head.measure.flatMap fun entry => relayFeatures head entry.1

theorem exists_layer (layer : PalLayer R d) (has : ∀ f ∈ layerFeatures layer, f ∈ features) :
    ∃ twin : CausalLayer R (d + features.length) 1, ∀ (n : Nat) (s : Nat → Vec R d),
      twin.apply (fun i : Fin n => widen features (s i)) =
        fun i : Fin n => widen features (through layer s i) := by
  have ⟨heads, works⟩ : Writes features fun xs c => multiHead layer.heads xs c := by
    simp only [multiHead, pal, mul_sum]
    exact .sum _ fun head isHead => .sum _ fun entry isEntry => writes_relay _ _ _ fun f mem =>
      has f (List.mem_flatMap.mpr ⟨head, isHead, List.mem_flatMap.mpr ⟨entry, isEntry, mem⟩⟩)
  refine ⟨⟨heads, fun y => widen features (layer.pointwise (narrow y))⟩, fun n s =>
    funext fun i => congrArg (widen features ∘ layer.pointwise) (funext fun c => ?_)⟩
  rw [narrow, attentionBlock, works, widen, Fin.addCases_left]

theorem exists_layers (layers : List (PalLayer R d))
    (has : ∀ layer ∈ layers, ∀ f ∈ layerFeatures layer, f ∈ features) :
    ∃ twins : List (CausalLayer R (d + features.length) 1), twins.length = layers.length ∧
      ∀ (n : Nat) (s : Nat → Vec R d),
        twins.foldl (fun x twin => twin.apply x) (fun i : Fin n => widen features (s i)) =
          fun i : Fin n => widen features (run layers s i) := by
  induction layers with
  | nil => exact ⟨[], rfl, fun _ _ => rfl⟩
  | cons layer layers ih =>
    have ⟨own, others⟩ := List.forall_mem_cons.mp has
    have ⟨twin, works⟩ := exists_layer layer own
    have ⟨twins, depth, restWorks⟩ := ih others
    exact ⟨twin :: twins, congrArg (· + 1) depth, fun n s => by
      rw [List.foldl_cons, works, restWorks, run]⟩

theorem exists_network (net : Network R X Y d) :
    ∃ (width : Nat) (twin : CausalNetwork R X Y width 1), twin.output = net.output ∧
      twin.layers.length = net.layers.length ∧ (net.Positionless → twin.Positionless) := by
  let features := net.layers.flatMap layerFeatures
  have ⟨twins, depth, works⟩ := exists_layers (features := features) net.layers
    fun layer isLayer f mem => List.mem_flatMap.mpr ⟨layer, isLayer, mem⟩
  refine ⟨_, ⟨fun t x => widen features (net.embed t x), twins, fun y => net.readout (narrow y)⟩,
    funext fun word => ?_, depth, fun plain t x => congrArg (widen features) (plain t x)⟩
  by_cases empty : word = []
  · subst empty
    rw [output_nil]
    rfl
  obtain ⟨word, t, rfl⟩ := exists_first empty
  simp only [CausalNetwork.output, Fin.getElem_fin, getElem_first,
    works _ fun k => net.embed k (word k), output_first]
  simp [List.getLast?_eq_getElem?, narrow_widen, -List.ofFn_succ]

end AttnProof.Preisach.RelayHeads
