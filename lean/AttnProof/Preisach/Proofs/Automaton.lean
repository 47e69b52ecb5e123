import AttnProof.Preisach.Proofs.Temporal
import AttnProof.Preisach.Spec.Automaton

/-! # One bit of state for each Since -/
namespace AttnProof.Preisach.FiniteState
open Signal Temporal

variable {R X Y S T V : Type} [OrderedField R] {d N : Nat}

theorem finite_prod : FiniteAlphabet S → FiniteAlphabet T → FiniteAlphabet (S × T)
  | ⟨as, ha⟩, ⟨bs, hb⟩ => ⟨as.flatMap fun a => bs.map (a, ·), fun (a, b) => by simp [ha, hb]⟩

theorem finite_option : FiniteAlphabet S → FiniteAlphabet (Option S)
  | ⟨as, ha⟩ => ⟨none :: as.map some, fun a => by cases a <;> simp [ha]⟩

/-- The value is a function of the present letter and of a finite state that sums up the past. -/
def Mealy (f : (Nat → X) → Nat → V) : Prop :=
  ∃ S, FiniteAlphabet S ∧ ∃ (start : S) (next : S → X → S) (answer : S → X → V),
    ∀ word t, f word t = answer ((first word t).foldl next start) (word t)

theorem Mealy.pair {f : (Nat → X) → Nat → V} {f' : (Nat → X) → Nat → Y} :
    Mealy f → Mealy f' → Mealy fun word t => (f word t, f' word t)
  | ⟨S, finite, start, next, answer, agrees⟩, ⟨S', finite', start', next', answer', agrees'⟩ => by
    refine ⟨S × S', finite_prod finite finite', (start, start'),
      fun s x => (next s.1 x, next' s.2 x), fun s x => (answer s.1 x, answer' s.2 x), ?_⟩
    have both (past : List X) (s : S × S') : past.foldl (fun s x => (next s.1 x, next' s.2 x)) s =
        (past.foldl next s.1, past.foldl next' s.2) := by
      induction past generalizing s <;> simp [*]
    simp [both, agrees, agrees']

theorem mealy_of_built {f : (Nat → X) → Nat → V} (built : Built f) : Mealy f := by
  induction built with
  | letter => exact ⟨Unit, ⟨[()], by simp⟩, (), fun _ _ => (), fun _ x => x, fun _ _ => rfl⟩
  | combine g _ _ left right =>
    have ⟨S, finite, start, next, answer, agrees⟩ := left.pair right
    exact ⟨S, finite, start, next, fun s x => g (answer s x).1 (answer s x).2,
      fun word t => by simp only [← agrees]⟩
  | @since keep begin _ _ left right =>
    have ⟨S, finite, start, next, answer, agrees⟩ := left.pair right
    let on (s : S × Prop) (x : X) : Prop := (answer s.1 x).2 ∨ (answer s.1 x).1 ∧ s.2
    let step (s : S × Prop) (x : X) : S × Prop := (next s.1 x, on s x)
    refine ⟨S × Prop, finite_prod finite finite_prop, (start, False), step, on, fun word t => ?_⟩
    have inner (t : Nat) :
        ((first word t).foldl step (start, False)).1 = (first word t).foldl next start :=
      (List.foldl_hom Prod.fst fun _ _ => rfl).symm
    have unfolded (t : Nat) : on ((first word t).foldl step (start, False)) (word t) ↔
        begin word t ∨ keep word t ∧ ((first word t).foldl step (start, False)).2 := by
      simp only [on, inner, ← agrees]
    apply propext
    induction t with
    | zero => rw [unfolded]; simp [since_zero]
    | succ t ih =>
      rw [unfolded, first_succ, List.foldl_append]
      exact since_succ.trans (or_congr_right (and_congr_right' ih))

theorem exists_states {net : Network R X Y d} (plain : net.Positionless) :
    ∃ S, FiniteAlphabet S ∧ ∃ (start : S) (next : S → X → S) (answer : S → X → Option Y),
      ∀ past x, net.output (past ++ [x]) = answer (past.foldl next start) x := by
  have ⟨S, finite, start, next, answer, agrees⟩ := mealy_of_built (output_built plain)
  refine ⟨S, finite, start, next, answer, fun past x => ?_⟩
  have ⟨word, t, same⟩ := exists_first (word := past ++ [x]) (by simp)
  obtain ⟨rfl, rfl⟩ := List.append_singleton_inj.mp (same.trans (first_succ word t))
  rw [same]
  exact agrees word t

/-- Finitely many states can be numbered. -/
theorem exists_automaton (finite : FiniteAlphabet S) (start : S) (next : S → X → S)
    (answer : S → Y) : ∃ (N : Nat) (automaton : Automaton X Y N),
      ∀ word, automaton.output word = answer (word.foldl next start) := by
  have ⟨states, complete⟩ := finite
  have ⟨number, names⟩ := Classical.axiomOfChoice fun s => List.get_of_mem (complete s)
  refine ⟨states.length, ⟨number start, fun i x => number (next (states.get i) x),
    fun i => answer (states.get i)⟩, fun word => ?_⟩
  rw [Automaton.output, List.foldl_hom number (g₁ := next) fun s x => by simp only [names]]
  simp only [names]

theorem output_automaton (letters : FiniteAlphabet X) {net : Network R X Y d}
    (plain : net.Positionless) : ∃ (N : Nat) (automaton : Automaton X (Option Y) N),
      ∀ word, automaton.output word = net.output word := by
  have ⟨S, finite, start, next, answer, agrees⟩ := exists_states plain
  let step (s : S × Option (S × X)) (x : X) := (next s.1 x, some (s.1, x))
  have ⟨N, automaton, runs⟩ := exists_automaton
    (finite_prod finite (finite_option (finite_prod finite letters))) (start, none) step
    fun s => s.2.bind fun last => answer last.1 last.2
  refine ⟨N, automaton, fun word => (runs word).trans ?_⟩
  rcases word.eq_nil_or_concat with rfl | ⟨past, x, rfl⟩
  · exact (output_nil net).symm
  · rw [List.concat_eq_append, agrees, List.foldl_append]
    exact congrArg (answer · x) (List.foldl_hom Prod.fst fun _ _ => rfl).symm

theorem fedBack_automaton (answers : FiniteAlphabet Y) {net : Network R (X × Y) Y d}
    (plain : net.Positionless) (initial : Y) : ∃ (N : Nat) (automaton : Automaton X Y N),
      ∀ inputs, automaton.output inputs = net.fedBack initial inputs := by
  have ⟨S, finite, start, next, answer, agrees⟩ := exists_states plain
  let step (s : S × Y) (x : X) := (next s.1 (x, s.2), (answer s.1 (x, s.2)).getD s.2)
  have ⟨N, automaton, runs⟩ := exists_automaton (finite_prod finite answers) (start, initial) step
    Prod.snd
  refine ⟨N, automaton, fun inputs => (runs inputs).trans ?_⟩
  exact congrArg Prod.snd (List.foldl_hom (fun s : List (X × Y) × Y => (s.1.foldl next start, s.2))
    (g₁ := net.feed) (g₂ := step) (l := inputs) (init := ([], initial))
    fun (word, last) x => by simp [step, Network.feed, agrees])

theorem pigeonhole (holes : List S) (f : Nat → S) (inside : ∀ n, f n ∈ holes) :
    ∃ i j, i < j ∧ f i = f j := by
  induction holes generalizing f with
  | nil => exact nomatch inside 0
  | cons hole holes ih =>
    by_cases hit : ∃ i, f i = hole
    · have ⟨i, once⟩ := hit
      by_cases again : ∃ j, f (i + 1 + j) = hole
      · have ⟨j, twice⟩ := again
        exact ⟨i, i + 1 + j, by omega, once.trans twice.symm⟩
      · have ⟨a, b, less, same⟩ := ih (fun j => f (i + 1 + j)) fun j =>
          (List.mem_cons.mp (inside _)).resolve_left fun h => again ⟨j, h⟩
        exact ⟨_, _, by omega, same⟩
    · exact ih f fun j => (List.mem_cons.mp (inside j)).resolve_left fun h => hit ⟨j, h⟩

/-- Two runs of `true` of different lengths lead to the same state. -/
theorem not_equalCounts (automaton : Automaton Bool Y N) (accepts : Y → Prop) :
    ¬ ∀ word, word ≠ [] → (accepts (automaton.output word) ↔ EqualCounts word) := fun decides => by
  have ⟨i, j, less, same⟩ := pigeonhole (List.finRange N)
    (fun n => (List.replicate n true).foldl automaton.next automaton.start)
    fun _ => List.mem_finRange _
  have tests (n : Nat) := decides (List.replicate n true ++ List.replicate j false) (by simp; omega)
  have short := tests i
  have long := tests j
  rw [Automaton.output, List.foldl_append] at short long
  rw [same, long] at short
  simp [EqualCounts, List.count_replicate] at short
  omega

end AttnProof.Preisach.FiniteState
