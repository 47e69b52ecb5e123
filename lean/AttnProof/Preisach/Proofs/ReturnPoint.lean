import AttnProof.Preisach.Proofs.Deletions
import AttnProof.Preisach.Proofs.NoPassing

/-! # Return-point memory: the final state ignores the deletions -/
namespace AttnProof.Preisach.Magnet

variable {R : Type} [OrderedField R] {n : Nat} {magnet : Magnet R n} {H : R} {up : Bool}
  {s t : Spins n}

open Classical in
noncomputable def settle (magnet : Magnet R n) (s : Spins n) (H : R) : Spins n :=
  if h : ∃ t, magnet.Relaxes H s t then h.choose else s

noncomputable def final (magnet : Magnet R n) (u : List R) : Spins n :=
  u.foldl magnet.settle fun _ => false

/-- Under any field, spins want to flip in one direction only. -/
def Ready (magnet : Magnet R n) (s : Spins n) : Prop := ∀ H, ∃ up, magnet.Holds H up s

theorem holds_all_down : magnet.Holds H true fun _ => false := nofun

theorem ready_all_down : magnet.Ready fun _ => false := fun _ => ⟨true, holds_all_down⟩

theorem Relaxes.ready (relaxes : magnet.Relaxes H s t) : magnet.Ready t := fun H' =>
  ⟨H ≤ H', (relaxes.holds _).mono (by grind [Beyond])⟩

variable (ferro : magnet.Ferromagnetic)
include ferro

theorem Ready.relaxes (ready : magnet.Ready s) (H : R) :
    magnet.Relaxes H s (magnet.settle s H) := by
  have ⟨_, holds⟩ := ready H
  rw [settle, dif_pos (holds.relaxes ferro)]
  exact (holds.relaxes ferro).choose_spec

theorem Ready.relaxes_iff (ready : magnet.Ready s) : magnet.Relaxes H s t ↔ t = magnet.settle s H :=
  have ⟨_, holds⟩ := ready H
  ⟨fun h => h.unique ferro holds (ready.relaxes ferro H), fun h => h ▸ ready.relaxes ferro H⟩

theorem Ready.foldl (ready : magnet.Ready s) (u : List R) :
    magnet.Ready (u.foldl magnet.settle s) :=
  List.foldlRecOn u _ ready fun _ ready H _ => (ready.relaxes ferro H).ready

theorem Ready.drives_iff (ready : magnet.Ready s) (u : List R) :
    magnet.Drives u s t ↔ t = u.foldl magnet.settle s := by
  induction u generalizing s with
  | nil => rfl
  | cons H u ih =>
    simp only [Drives, ready.relaxes_iff ferro, exists_eq_left]
    exact ih (ready.relaxes ferro H).ready

theorem ends_iff (u : List R) : magnet.Ends u s ↔ s = magnet.final u :=
  ready_all_down.drives_iff ferro u

/-- During the excursion the state stays between `s` and where `last` alone would take it. -/
theorem Ready.returns (ready : magnet.Ready s) (middle : List R) {last : R}
    (holds : magnet.Holds last up s)
    (inside : ∀ H ∈ middle, magnet.Holds H up s ∧ ¬ Beyond up H last) :
    magnet.settle (middle.foldl magnet.settle s) last = magnet.settle s last := by
  have direct := ready.relaxes ferro last
  have ⟨ready', behind, ahead⟩ := List.foldlRecOn middle magnet.settle (b := s)
    (motive := fun t => magnet.Ready t ∧ Within up s t ∧ Within (!up) (magnet.settle s last) t)
    ⟨ready, .refl, (direct.no_passing ferro holds .refl).reverse⟩
    fun _ ⟨ready, behind, ahead⟩ H mem =>
      have step := ready.relaxes ferro H
      ⟨step.ready, step.no_passing ferro (inside H mem).1 behind, step.no_passing ferro
        ((direct.holds _).mono (mt Extrema.beyond_not.mp (inside H mem).2)) ahead⟩
  have detour := ready'.relaxes ferro last
  exact Within.antisymm
    (direct.no_passing ferro (detour.holds _) (detour.no_passing ferro holds behind).reverse)
    (detour.no_passing ferro (direct.holds _) ahead)

theorem final_wipe (before middle after : List R) {a d : R} (inside : ∀ H ∈ middle, Between a H d) :
    magnet.final (before ++ a :: (middle ++ d :: after)) =
      magnet.final (before ++ a :: d :: after) := by
  have atStart := ((ready_all_down (magnet := magnet)).foldl ferro before).relaxes ferro a
  simp only [final, List.foldl_append, List.foldl_cons]
  rw [atStart.ready.returns ferro (up := a ≤ d) middle ((atStart.holds _).mono (by grind [Beyond]))
    fun H mem => have := inside H mem
      ⟨(atStart.holds _).mono (by grind [Beyond, Between]), by grind [Beyond, Between]⟩]

theorem final_start (middle after : List R) {d : R} (inside : ∀ H ∈ middle, H ≤ d) :
    magnet.final (middle ++ d :: after) = magnet.final (d :: after) := by
  simp only [final, List.foldl_append, List.foldl_cons]
  rw [ready_all_down.returns ferro middle holds_all_down
    fun H mem => ⟨holds_all_down, Std.not_lt.mpr (inside H mem)⟩]

theorem final_stack (u : List R) : magnet.final u = magnet.final (stack u) :=
  Extrema.eq_stack (fun before _ b _ after h => final_wipe ferro before [b] after (by simpa))
    (fun before _ b c _ after hb hc => final_wipe ferro before [b, c] after (by simp [hb, hc]))
    ⟨fun b _ after h => final_start ferro [b] after (by simpa),
      fun b c _ after hb hc => final_start ferro [b, c] after (by simp [hb, hc])⟩ u

end AttnProof.Preisach.Magnet
