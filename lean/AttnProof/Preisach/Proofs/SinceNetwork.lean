import AttnProof.Preisach.Proofs.Definable

/-!
# From formulas to networks

Coordinate 0 holds the letter. The others are a stack of truth values, with 1 for true.
-/
namespace AttnProof.Preisach.SinceNetwork
open Signal Temporal

variable {R X : Type} [OrderedField R] {d : Nat}

def AllProper (layers : List (PalLayer R d)) : Prop :=
  ∀ layer ∈ layers, ∀ head ∈ layer.heads, head.measure.Proper

theorem AllProper.append {lower upper : List (PalLayer R d)} (hl : AllProper lower)
    (hu : AllProper upper) : AllProper (lower ++ upper) := List.forall_mem_append.mpr ⟨hl, hu⟩

/-- The layer that overwrites coordinate `k`. -/
def assign (k : Fin d) (f : Vec R d → R) : PalLayer R d :=
  ⟨[], fun x c => if c = k then f x else x c⟩

theorem assign_proper (k : Fin d) (f : Vec R d → R) : AllProper [assign k f] := by
  simp [AllProper, assign]

theorem through_assign (k : Fin d) (f : Vec R d → R) (s : Nat → Vec R d) :
    through (assign k f) s = fun t c => if c = k then f (s t) else s t c := through_no_heads _ s

/-- Some layers leave the coordinates below `k` alone, and make every token meet `post`. -/
def Achieves (code : X → R) (k : Fin (d + 1)) (post : (Nat → X) → Nat → Vec R (d + 1) → Prop) :
    Prop :=
  ∃ layers : List (PalLayer R (d + 1)), AllProper layers ∧
    ∀ word s, (∀ t, s t 0 = code (word t)) →
      ∀ t, (∀ c, c < k → run layers s t c = s t c) ∧ post word t (run layers s t)

variable {code : X → R} {k next : Fin (d + 1)} {P Q : (Nat → X) → Nat → Prop}

/-- Any test of a token can be written to coordinate `k`. -/
theorem Achieves.test {post : (Nat → X) → Nat → Vec R (d + 1) → Prop}
    (achieves : Achieves code k post) (test : Vec R (d + 1) → Prop)
    (means : ∀ word t x, post word t x → (test x ↔ P word t)) :
    Achieves code k fun word t x => x k = 1 ↔ P word t := by
  classical
  have ⟨layers, proper, works⟩ := achieves
  refine ⟨layers ++ [assign k fun x => if test x then 1 else 0], proper.append (assign_proper _ _),
    fun word s coded t => ?_⟩
  have ⟨kept, done⟩ := works word s coded t
  simp only [run_append, run, through_assign, ← means _ _ _ done]
  exact ⟨fun c below => (if_neg (Fin.ne_of_lt below)).trans (kept c below), by grind⟩

theorem Achieves.both (positive : 0 < k) (less : k < next)
    (left : Achieves code k fun word t x => x k = 1 ↔ P word t)
    (right : Achieves code next fun word t x => x next = 1 ↔ Q word t) :
    Achieves code k fun word t x => (x k = 1 ↔ P word t) ∧ (x next = 1 ↔ Q word t) := by
  have ⟨lower, lowerProper, lowerWorks⟩ := left
  have ⟨upper, upperProper, upperWorks⟩ := right
  refine ⟨lower ++ upper, lowerProper.append upperProper, fun word s coded t => ?_⟩
  have below := lowerWorks word s coded
  have ⟨kept, done⟩ :=
    upperWorks word (run lower s) (fun t => ((below t).1 0 positive).trans (coded t)) t
  rw [run_append]
  exact ⟨fun c h => (kept c (Fin.lt_trans h less)).trans ((below t).1 c h),
    kept k less ▸ (below t).2, done⟩

/-- The relay from -1 to 1 gets 1 where `Q` holds, and otherwise 0 or -1 as `P` holds or fails. -/
theorem Achieves.since (less : k < next)
    (both : Achieves code k fun word t x => (x k = 1 ↔ P word t) ∧ (x next = 1 ↔ Q word t)) :
    Achieves code k fun word t x => x k = 1 ↔ Since (P word) (Q word) t := by
  have ⟨layers, proper, works⟩ := both
  let drive (x : Vec R (d + 1)) : R := if x next = 1 then 1 else if x k = 1 then 0 else -1
  refine ⟨layers ++ [assign next drive, assign k fun _ => 0, ⟨[wire next k [(⟨1, -1⟩, 1)]], id⟩],
    proper.append ?_, fun word s coded t => ?_⟩
  · simp [AllProper, assign, wire, Measure.Proper]
    grind
  have works := works word s coded
  have on : Relay.state ⟨1, -1⟩ (first (fun j => drive (run layers s j)) (t + 1)) ↔
      (Since (fun j => ¬ drive (run layers s j) ≤ -1) (fun j => 1 ≤ drive (run layers s j)) t) :=
    state_first _ _ _
  have same (t : Nat) :
      Since (fun j => ¬ drive (run layers s j) ≤ -1) (fun j => 1 ≤ drive (run layers s j)) t ↔
        Since (P word) (Q word) t := by
    have starts (j : Nat) : 1 ≤ drive (run layers s j) ↔ Q word j := by
      simp only [← (works j).2.2, drive]
      clear works on
      grind
    have keeps (j : Nat) : ¬ drive (run layers s j) ≤ -1 ↔ Q word j ∨ P word j := by
      simp only [← (works j).2.2, ← (works j).2.1, drive]
      clear works on starts
      grind
    simp only [starts, keeps]
    clear works on starts keeps
    induction t with
    | zero => simp only [since_zero]
    | succ t ih =>
      simp only [since_succ, ih]
      grind
  simp only [run_append, run, through_wire, through_assign, if_neg (Fin.ne_of_gt less), if_true]
  refine ⟨fun c below => ?_, ?_⟩
  · simp only [if_neg (Fin.ne_of_lt below), if_neg (Fin.ne_of_lt (Fin.lt_trans below less))]
    exact (works t).1 c below
  · simp only [← same, ← on, pal, sum_cons, sum_nil]
    clear works on same
    grind

/-- How many coordinates the formula needs beyond the one for its value. -/
def room : SinceFormula X → Nat
  | .top | .letter _ => 0
  | .not φ => room φ
  | .and φ ψ | .since φ ψ => room φ + room ψ + 1

theorem achieves_formula (injective : ∀ a b, code a = code b ↔ a = b) (φ : SinceFormula X)
    (positive : 0 < k) (fits : k.val + room φ ≤ d) :
    Achieves code k fun word t x => x k = 1 ↔ Sat word φ t := by
  have idle (k : Fin (d + 1)) : Achieves code k fun word t x => x 0 = code (word t) :=
    ⟨[], nofun, fun _ _ coded t => ⟨fun _ _ => rfl, coded t⟩⟩
  induction φ generalizing k with
  | top => exact (idle k).test (fun _ => True) fun _ _ _ _ => .rfl
  | letter a => exact (idle k).test (fun x => x 0 = code a) fun _ _ _ h => h ▸ injective _ _
  | not φ ih => exact (ih positive fits).test (fun x => ¬ x k = 1) fun _ _ _ => not_congr
  | and φ ψ left right =>
    rw [room] at fits
    let next : Fin (d + 1) := ⟨k + 1, by omega⟩
    exact (Achieves.both (next := next) positive k.val.lt_succ_self (left positive (by omega))
      (right k.val.succ_pos (by simp only [next]; omega))).test (fun x => x k = 1 ∧ x next = 1)
        fun _ _ _ h => and_congr h.1 h.2
  | since φ ψ left right =>
    rw [room] at fits
    let next : Fin (d + 1) := ⟨k + 1, by omega⟩
    exact (Achieves.both (next := next) positive k.val.lt_succ_self (left positive (by omega))
      (right k.val.succ_pos (by simp only [next]; omega))).since k.val.lt_succ_self

theorem exists_network (finite : FiniteAlphabet X) {φ : SinceFormula X} {language : List X → Prop}
    (defines : φ.Defines language) : ∃ (d : Nat) (net : Network R X Bool d),
      net.Proper ∧ net.Positionless ∧ net.Decides language := by
  have ⟨letters, complete⟩ := finite
  have ⟨number, names⟩ := Classical.axiomOfChoice fun a => List.get_of_mem (complete a)
  let code (a : X) : R := ((number a).val : R)
  have injective (a b : X) : code a = code b ↔ a = b :=
    ⟨fun same => by rw [← names a, ← names b, Fin.ext (natCast_inj.mp same)], congrArg _⟩
  let top : Fin (1 + room φ + 1) := ⟨1, by omega⟩
  have ⟨layers, proper, works⟩ :=
    achieves_formula (k := top) injective φ Nat.one_pos (Nat.le_refl _)
  refine ⟨_, ⟨fun _ a _ => code a, layers, fun x => x top = 1⟩, proper, fun _ _ => rfl,
    fun word nonempty => ?_⟩
  obtain ⟨word, t, rfl⟩ := exists_first nonempty
  rw [← defines _ nonempty, holds_last, output_first]
  simpa using (works word (fun t _ => code (word t)) (fun _ => rfl) t).2

end AttnProof.Preisach.SinceNetwork
