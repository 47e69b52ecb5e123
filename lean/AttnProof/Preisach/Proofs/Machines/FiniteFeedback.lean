import AttnProof.Preisach.Proofs.Automaton
import AttnProof.Preisach.Spec.Machines.Layer

/-! # On finitely many tokens, a relay is known by which of them turn it on and which turn it off -/
namespace AttnProof.Preisach.Machines.FiniteFeedback
open FiniteState

variable {R A : Type} [OrderedField R] {m d hidden : Nat}

theorem finite_tests : FiniteAlphabet A → FiniteAlphabet (A → Bool) := fun ⟨all, complete⟩ => by
  have cover (points : List A) : ∃ tests : List (A → Bool), ∀ f : A → Bool,
      ∃ g ∈ tests, ∀ a ∈ points, f a = g a := by
    induction points with
    | nil => exact ⟨[fun _ => false], fun _ => ⟨_, .head _, nofun⟩⟩
    | cons p points ih =>
      have ⟨tests, covers⟩ := ih
      open Classical in
      refine ⟨tests.flatMap fun g => [false, true].map fun b a => if a = p then b else g a,
        fun f => ?_⟩
      have ⟨g, mem, agrees⟩ := covers f
      refine ⟨_, List.mem_flatMap.mpr ⟨g, mem, List.mem_map_of_mem (a := f p) (by simp)⟩, ?_⟩
      clear covers ih
      grind
  refine (cover all).imp fun tests covers f => ?_
  have ⟨g, mem, agrees⟩ := covers f
  rwa [funext fun a => agrees a (complete a)]

/-- The state of each kind of relay, and the last token. -/
abbrev State (m : Nat) := ((Fin m → Bool) × (Fin m → Bool) → Bool) × Option (Fin m)

def next (s : State m) (x : Fin m) : State m :=
  (fun kind => if kind.1 x then true else if kind.2 x then false else s.1 kind, some x)

def kindOf (relay : Relay R) (signal : Fin m → R) : (Fin m → Bool) × (Fin m → Bool) :=
  (fun x => relay.α ≤ signal x, fun x => signal x ≤ relay.β)

theorem state_eq (relay : Relay R) (signal : Fin m → R) (word : List (Fin m)) :
    relay.state (word.map signal) =
      (word.foldl next (fun _ => false, none)).1 (kindOf relay signal) := by
  rw [Relay.state, List.foldl_map]
  exact List.foldl_hom (fun s : State m => s.1 (kindOf relay signal))
    (init := (fun _ => false, none))
    fun s x => by simp only [next, kindOf, Relay.step, decide_eq_true_eq]

theorem last_eq (word : List (Fin m)) :
    (word.foldl next (fun _ => false, none)).2 = word.getLast? := by
  rcases word.eq_nil_or_concat with rfl | ⟨past, x, rfl⟩ <;> simp [next]

theorem exists_automata (m : Nat) : ∃ states, ∀ (d hidden N : Nat) (layer : Decoder R d hidden)
    (token : Fin m → Vec R d), ∃ automaton : Automaton (Fin m) (Vec R d) states,
      ∀ word, automaton.output word = latest (layer.run N (word.map token) 1) := by
  have letters : FiniteAlphabet (Fin m) := ⟨List.finRange m, List.mem_finRange⟩
  have ⟨states, automaton, runs⟩ := exists_automaton (finite_prod (finite_tests
    (finite_prod (finite_tests letters) (finite_tests letters))) (finite_option letters))
    (fun _ => false, none) next id
  refine ⟨states, fun d hidden N layer token => ?_⟩
  let answer (s : State m) : Vec R d := layer.mlp.apply fun c =>
    (s.2.map token).getD (fun _ => 0) c + ∑ head ∈ layer.heads.map (·.truncate N), head.output c *
      (∑ entry ∈ head.measure, if s.1 (kindOf entry.1 (head.signal ∘ token)) then entry.2 else 0)
  refine ⟨⟨automaton.start, automaton.next, answer ∘ automaton.answer⟩, fun word => ?_⟩
  refine (congrArg answer (runs word)).trans ?_
  rw [Decoder.run, generate, generate, latest, List.getLastD_concat]
  simp only [answer, id, last_eq, multiHead, pal, List.map_map, state_eq, latest,
    List.getLastD_eq_getLast?, List.getLast?_map]

end AttnProof.Preisach.Machines.FiniteFeedback
