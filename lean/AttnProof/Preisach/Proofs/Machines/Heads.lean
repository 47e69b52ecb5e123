import AttnProof.Preisach.Proofs.Machines.Run

/-! # Two scalar heads read the tops, and so does one head on the plane -/
namespace AttnProof.Preisach.Machines
open Lean.Grind

variable {R : Type} [OrderedField R] {n k N : Nat} {tokens : List (Vec R (n + 7))}
  {c : Stacks n k} {p p' : Bool}

private theorem dot_signal (x : Vec R (n + 7)) :
    dot (Slots.vec { leftSignal := (1 : R) }) x = x ⟨3, by omega⟩ ∧
      dot (Slots.vec { rightSignal := (1 : R) }) x = x ⟨4, by omega⟩ := by
  rw [dot, dot, sum_fin_eq_single ⟨3, by omega⟩, sum_fin_eq_single ⟨4, by omega⟩]
  · exact ⟨Semiring.one_mul _, Semiring.one_mul _⟩
  all_goals
    intro i other
    have other := Fin.val_ne_of_ne other
    simp only [Slots.vec]
    split <;> first | exact Semiring.zero_mul _ | contradiction

private theorem left_signals : (leftHead n k).signals tokens = tokens.map (· ⟨3, by omega⟩) := by
  simp only [DeepHead.signals, leftHead, dot_signal, Semiring.add_zero]

private theorem right_signals : (rightHead n k).signals tokens = tokens.map (· ⟨4, by omega⟩) := by
  simp only [DeepHead.signals, rightHead, dot_signal, Semiring.add_zero]

theorem Holds.values (h : Holds tokens c p p') (deep : c.left.length ≤ N ∧ c.right.length ≤ N) :
    (leftHead n k).value N tokens = (code c.left.head? : R) ∧
      (rightHead n k).value N tokens = (code c.right.head? : R) := by
  simp only [DeepHead.value, left_signals, right_signals]
  exact ⟨h.left.top deep.1, h.right.top deep.2⟩

theorem Holds.read (h : Holds tokens c false false)
    (deep : c.left.length ≤ N ∧ c.right.length ≤ N) :
    readStack k ((leftHead n k).states tokens) N = c.left ∧
      readStack k ((rightHead n k).states tokens) N = c.right := by
  unfold DeepHead.states
  rw [left_signals, right_signals]
  exact ⟨h.left.read deep.1, h.right.read deep.2⟩

private theorem tops_mul (a y : R) (i : Fin (n + 7)) :
    Slots.vec { tops := a } i * y = Slots.vec { tops := a * y } i := by
  simp only [Slots.vec]
  split <;> grind

private theorem two_heads_read (M : StackMachine n k) :
    ReadsTops k N (multiHead ((M.layer R).heads.map (·.truncate N))) := by
  intro tokens c _ _ holds left right
  funext i
  show Slots.vec _ i * (leftHead n k).value N tokens +
    (Slots.vec _ i * (rightHead n k).value N tokens + 0) = _
  simp only [holds.values ⟨left, right⟩, topsCode, Semiring.natCast_add, Semiring.natCast_mul,
    Slots.vec]
  clear holds left right
  split <;> grind

private theorem plane_signals :
    ((planeHead n k).signals tokens).map (dot (oneHot 0 ·)) = (leftHead n k).signals tokens ∧
      ((planeHead n k).signals tokens).map (dot (oneHot 1 ·)) = (rightHead n k).signals tokens := by
  have axis (i : Fin 2) (x : Vec R 2) : dot (oneHot i ·) x = x i := by
    rw [dot, sum_fin_eq_single i fun j other => by
      rw [oneHot, if_neg (Fin.val_ne_of_ne other), Semiring.zero_mul]]
    rw [oneHot, if_pos rfl, Semiring.one_mul]
  simp only [VectorHead.signals, List.map_map]
  exact ⟨List.map_congr_left fun _ _ => axis 0 _, List.map_congr_left fun _ _ => axis 1 _⟩

theorem plane_states (d : Nat) :
    ((planeHead n k).states tokens d).take (base k) = (leftHead n k).states tokens d ∧
      ((planeHead n k).states tokens d).drop (base k) = (rightHead n k).states tokens d := by
  have both : (planeHead n k).states tokens d =
      (leftHead n k).states tokens d ++ (rightHead n k).states tokens d := by
    simp only [DeepHead.states, ← plane_signals.1, ← plane_signals.2]
    exact List.map_append.trans (by rw [List.map_map, List.map_map]; rfl)
  have length : ((leftHead n k).states tokens d).length = base k := by
    simp [DeepHead.states, leftHead, stackLevel]
  rw [both]
  exact ⟨List.take_left' length, List.drop_left' length⟩

private theorem plane_value : (planeHead n k).value N tokens =
    (leftHead n k).value N tokens * ((k + 1 : Nat) : R) + (rightHead n k).value N tokens := by
  simp only [DeepHead.value, VectorHead.value, DeepHead.truncate, pal, sum_flatMap, sum_mul,
    ← sum_add, ← plane_signals.1, ← plane_signals.2]
  refine sum_congr fun d _ => sum_append.trans ?_
  rw [sum_map, sum_map]
  refine congrArg (· + _) (sum_congr fun entry _ => ?_)
  simp only [VectorRelay.state]
  split <;> grind

theorem Holds.plane (h : Holds tokens c p p') (deep : c.left.length ≤ N ∧ c.right.length ≤ N) :
    (planeHead n k).value N tokens = (topsCode c : R) := by
  simp only [plane_value, h.values deep, topsCode, Semiring.natCast_add, Semiring.natCast_mul]

variable (R) (M : StackMachine n k) (start : Fin n) (word : List (Fin k)) {t : Nat}

theorem layer_run (deep : word.length + t / 2 ≤ N) :
    (M.layer R).run N (prompt R start word) t = M.history start word R t :=
  generate_eq_history M start word (two_heads_read M) deep

theorem vectorLayer_run (deep : word.length + t / 2 ≤ N) :
    (M.vectorLayer R).run N (prompt R start word) t = M.history start word R t := by
  refine generate_eq_history M start word (N := N) (fun _ _ _ _ holds left right => ?_) deep
  funext i
  show Slots.vec _ i * (planeHead n k).value N _ = _
  rw [holds.plane ⟨left, right⟩, tops_mul, Semiring.one_mul]

theorem history_at_rest (deep : word.length + t ≤ N) :
    let tokens := M.history start word R (2 * t)
    let c := M.run start word t
    latest tokens = restToken k c.state c.left.length c.right.length ∧
      readStack k ((leftHead n k).states tokens) N = c.left ∧
      readStack k ((rightHead n k).states tokens) N = c.right := by
  have reached := reached_history M start word R (2 * t)
  have := M.depth_le start word t
  rw [M.moment_even] at reached
  exact ⟨reached.token, Holds.read (c := M.run start word t) (reached.atRest rfl) (by omega)⟩

theorem history_values (deep : word.length + (t + 1) / 2 ≤ N) :
    let tokens := M.history start word R t
    let c := M.run start word ((t + 1) / 2)
    (leftHead n k).value N tokens = (code c.left.head? : R) ∧
      (rightHead n k).value N tokens = (code c.right.head? : R) ∧
      (planeHead n k).value N tokens = (topsCode c : R) := by
  have ⟨_, _, holds⟩ := (reached_history M start word R t).holds
  have := M.depth_le start word ((t + 1) / 2)
  rw [M.stored_moment] at holds
  exact and_assoc.mp ⟨holds.values (by omega), holds.plane (by omega)⟩

end AttnProof.Preisach.Machines
