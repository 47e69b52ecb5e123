import AttnProof.Preisach.Claims.BoundedMemory
import AttnProof.Preisach.Claims.Smooth

/-! # Three smooth relays on three levels, with a whole stack and with a bounded one -/
namespace AttnProof.Preisach.Examples.Smooth
open Swings

def weights : Mat Rat 3 3 := fun i j => i.val + 2 * j.val

/-- By evaluation. `scan(..., "smooth")` gives the same. -/
theorem values : [[3 / 2], [2, 1 / 2], [2, 1 / 2, 5 / 4]].map (smoothPal weights) =
    [3, 7 / 4, 5 / 2] := by decide +kernel

theorem loop_is_forgotten : smoothPal weights [2, 1, 3 / 2, 1 / 2] = smoothPal weights [2, 1 / 2] :=
  (smooth_ignores_rate_and_loops weights (key := id) fun _ _ => id).2 [] 2 1 (3 / 2) (1 / 2) []
    (.inr (by decide +kernel)) (.inr (by decide +kernel))

theorem hard_on_levels :
    smoothPal weights [2, 1] = pal (gridMeasure (fun level => (level.val : Rat)) weights) [2, 1] :=
  smooth_is_hard_on_levels weights
    (List.forall_mem_cons.mpr ⟨⟨2, rfl⟩, List.forall_mem_singleton.mpr ⟨1, rfl⟩⟩)

/-- The input stays between the levels 1 and 2, and that settles the relay from 0 to 1. -/
theorem lowest_relay_is_on : (1 : Rat) ≤ smoothRelay 1 0 [3 / 2, 5 / 4] := by
  have between := smooth_lies_between_hard (i := 1) (j := 0) (u := [(3 / 2 : Rat), 5 / 4])
    (down := fun _ => 1) (up := fun _ => 2) (by decide) (fun _ _ _ => Rat.le_refl)
    (fun _ _ _ => Rat.le_refl) (fun _ _ => ⟨⟨1, rfl⟩, ⟨2, rfl⟩⟩) (by decide +kernel)
  exact Rat.le_trans (by decide +kernel) between.1

def ringDown : List Rat := [2, 0, 19 / 10, 1 / 10, 18 / 10]

theorem four_fit : Memory (2 : Rat) 1 [2, 0, 19 / 10, 1 / 10] [2, 0, 19 / 10, 1 / 10] := by
  have grow {u s : List Rat} (x : Rat) (t : List Rat) (reached : Memory 2 1 u s)
      (fits : stack (s ++ [x]) = t ∧ t.length ≤ 4) : Memory 2 1 (u ++ [x]) t :=
    fits.1 ▸ .fits x reached (fits.1 ▸ fits.2)
  have one := grow 2 [2] .start (by decide +kernel)
  have two := grow 0 [2, 0] one (by decide +kernel)
  exact grow (1 / 10) _ (grow (19 / 10) [2, 0, 19 / 10] two (by decide +kernel)) (by decide +kernel)

/-- With one bin there is room for four entries, so the fifth makes it forget a loop. -/
theorem one_loop_is_forgotten : Memory 2 1 ringDown [19 / 10, 1 / 10, 18 / 10] :=
  .forgets (18 / 10) [] 2 0 (19 / 10) (19 / 10) [1 / 10, 18 / 10] four_fit (by decide +kernel)
    (by decide +kernel) (by decide +kernel) (.inr (by decide +kernel))

theorem state_is_small : [(19 / 10 : Rat), 1 / 10, 18 / 10].length ≤ 4 :=
  memory_is_bounded one_loop_is_forgotten

theorem there_was_a_loop : ∃ before a b c after, stack ringDown = before ++ a :: b :: c :: after ∧
    binOf ((2 : Rat) / (1 : Nat)) a 1 = binOf ((2 : Rat) / (1 : Nat)) c 1 ∧ 2 ≤ after.length :=
  memory_has_a_loop_to_forget 2 (by decide) (by decide +kernel)

theorem nothing_is_forgotten : [2, 0, 19 / 10, 1 / 10] = stack [(2 : Rat), 0, 19 / 10, 1 / 10] :=
  memory_is_exact_while_shallow four_fit (by decide +kernel)

/-- With the 508 bins of the default state, the bound is 7/127, where the output spans 7. -/
theorem error_is_small :
    abs (recall weights (stack ([] ++ [3 / 2])) - smoothPal weights ([] ++ [3 / 2])) ≤ 7 / 127 :=
  Rat.le_trans (memory_error weights (top := 2) (bins := 508) (by decide) (by decide +kernel)
    (by decide +kernel) (.fits (3 / 2) .start (by decide +kernel))) (by decide +kernel)

end AttnProof.Preisach.Examples.Smooth
