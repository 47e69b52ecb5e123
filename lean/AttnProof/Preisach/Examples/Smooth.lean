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

def ringDown : List Rat := [2, 0, 19 / 10, 1 / 10, 18 / 10, 2 / 10, 14 / 10, 6 / 10]

/-- By evaluation: of eight nested entries, six are left. -/
theorem two_are_forgotten : memory 2 2 4 ringDown = [2, 0, 18 / 10, 2 / 10, 14 / 10, 6 / 10] := by
  decide +kernel

theorem state_is_small : (memory 2 2 4 ringDown).length ≤ 6 :=
  memory_is_bounded 2 2 (by decide) ringDown

theorem nothing_is_forgotten : memory 2 8 4 ringDown = stack ringDown :=
  memory_is_exact_while_shallow 2 4 (by decide +kernel)

/-- With 960 bins the bound is 7/240, where the output spans 7. -/
theorem error_is_small :
    abs (recall weights (memory 2 64 960 ringDown) - smoothPal weights ringDown) ≤ 7 / 240 :=
  Rat.le_trans (memory_error weights 64 (by decide) (by decide +kernel) (by decide +kernel))
    (by decide +kernel)

end AttnProof.Preisach.Examples.Smooth
