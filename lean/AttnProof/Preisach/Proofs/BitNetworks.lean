import AttnProof.Preisach.Proofs.Fading
import AttnProof.Preisach.Proofs.Signal
import AttnProof.Preisach.Spec.Rate

/-! # Two relays for the range of bits, and one softmax head for their mean -/
namespace AttnProof.Preisach.BitNetworks
open Signal Lean.Grind

variable {R : Type} [ExpLogField R] {d : Nat}

def token (bit : Bool) : Vec R 2 := fun c => if c = 0 then bitValue bit else 0

/-- One relay latches when the bit is 1, and one when it is 0. -/
def rangeNetwork : Network R Bool R 2 where
  embed _ := token
  layers := [⟨[wire 0 1 [(⟨1, -1⟩, 1)],
    ⟨fun c => if c = 0 then -1 else 0, 1, [(⟨1, -1⟩, 1)], fun c => if c = 1 then 1 else 0⟩], id⟩]
  readout x := x 1 - 1

theorem latch_state (signal : Bool → R) (bit : Bool) (on : signal bit = 1) (off : signal (!bit) = 0)
    (bits : List Bool) : Relay.state ⟨1, -1⟩ (bits.map signal) ↔ bit ∈ bits := by
  have step (was b : Bool) : Relay.step ⟨1, -1⟩ was (signal b) = (was || bit == b) := by
    cases b <;> cases bit <;> grind [Relay.step]
  suffices ∀ was, (bits.map signal).foldl (Relay.step ⟨1, -1⟩) was ↔ was ∨ bit ∈ bits by
    simpa [Relay.state] using this false
  induction bits with
  | nil => simp
  | cons b bits ih => intro was; simp [ih, step, _root_.or_assoc]

theorem rangeNetwork_output (word : Nat → Bool) (t : Nat) :
    (rangeNetwork (R := R)).output (upTo word t) = some (bitRange (upTo word t)) := by
  have two (f : Fin 2 → R) : ∑ i < 2, f i = f 0 + (f 1 + 0) := rfl
  have seen : word 0 ∈ first word (t + 1) := List.mem_map_of_mem (by simp)
  show Network.output _ (first word (t + 1)) = some (bitRange (first word (t + 1)))
  rw [output_first]
  simp only [rangeNetwork, run, through, id, multiHead, sum_cons, sum_nil, pal, wire,
    ← map_first token word, List.map_map]
  simp only [latch_state (R := R) (PalHead.signal
      ⟨fun c => if c = 0 then 1 else 0, 0, [(⟨1, -1⟩, 1)], fun c => if c = 1 then 1 else 0⟩ ∘ token)
      true (by simp [PalHead.signal, dot, two, token, bitValue]; grind)
      (by simp [PalHead.signal, dot, two, token, bitValue]; grind),
    latch_state (R := R) (PalHead.signal ⟨fun c => if c = 0 then -1 else 0, 1, [(⟨1, -1⟩, 1)],
      fun c => if c = 1 then 1 else 0⟩ ∘ token)
      false (by simp [PalHead.signal, dot, two, token, bitValue]; grind)
      (by simp [PalHead.signal, dot, two, token, bitValue]; grind)]
  clear two
  generalize first word (t + 1) = bits, word 0 = bit at seen
  cases bit <;> simp [bitRange, token, seen] <;> grind

theorem rangeNetwork_proper : (rangeNetwork (R := R)).Proper := by
  simp [Network.Proper, rangeNetwork, wire, Measure.Proper]; grind

/-- All scores are 0, so the head averages. -/
def meanNetwork : SoftNetwork R Bool 2 1 where
  embed _ := token
  layers := [⟨[⟨fun _ _ => 0, fun _ _ => 0, crossProject 0 0, crossProject 0 1⟩], id⟩]
  readout x := x 1

theorem lipschitz_coordinate (c : Fin d) : Lipschitz fun x : Vec R d => x c :=
  fun _ => ⟨1, fun _ _ δ _ _ near => (Semiring.one_mul δ).symm ▸ near c⟩

theorem meanNetwork_regular : (meanNetwork (R := R)).Regular where
  bounded := ⟨1, fun _ _ _ => by simp only [meanNetwork, token, bitValue]; grind [abs]⟩
  pointwise := List.forall_mem_singleton.mpr lipschitz_coordinate
  readout := lipschitz_coordinate 1

theorem meanNetwork_output (word : Nat → Bool) (t : Nat) :
    (meanNetwork (R := R)).output word t = bitMean (upTo word t) := by
  have zero (x : Vec R 2) : mulVec (fun (_ : Fin 1) _ => (0 : R)) x = fun _ => 0 :=
    funext fun _ => sum_eq_zero fun _ _ => Semiring.zero_mul _
  have score : dot (fun _ : Fin 1 => (0 : R)) (fun _ => 0) = 0 :=
    sum_eq_zero fun _ _ => Semiring.zero_mul _
  simp only [SoftNetwork.output, meanNetwork, List.foldl, SoftLayer.apply, id, attentionBlock,
    sum_cons, sum_nil, Head.attend, mulVec_crossProject, if_true, softAttention, softmax,
    Head.score, zero, score, Semiring.mul_zero, exp_zero, sum_const, List.length_finRange, token,
    if_neg (show (1 : Fin 2) ≠ 0 by decide), Semiring.add_zero, AddCommMonoid.zero_add,
    Semiring.mul_one, bitMean, upTo, sum_map, List.length_map, List.length_range,
    ← Fading.sum_fin, sum_div]
  exact sum_congr fun _ _ => by
    rw [Field.div_eq_mul_inv, Field.div_eq_mul_inv, Semiring.one_mul, CommSemiring.mul_comm]

/-- (0, 0, 0, 0, 1) and (0, 1, 1, 1, 1) differ only by repeats, and their means by 3/5. -/
theorem misses_mean {F : List Bool → Option R} (ignores : IgnoresRepeats F) :
    ∃ word, ∀ y ∈ F (upTo word 4), 1 / 4 < abs (y - bitMean (upTo word 4)) := by
  have same : F (upTo (4 ≤ ·) 4) = F (upTo (1 ≤ ·) 4) :=
    ((ignores [] false [false, false, true]).trans
      ((ignores [] false [false, true]).trans (ignores [] false [true]))).trans
      ((ignores [false] true [true, true]).trans
        ((ignores [false] true [true]).trans (ignores [false] true []))).symm
  have five : ((5 : Nat) : R) = 5 := (Semiring.ofNat_eq_natCast 5).symm
  have low : bitMean (upTo (4 ≤ ·) 4) = (0 + (0 + (0 + (0 + (1 + 0))))) / ((5 : Nat) : R) := rfl
  have high : bitMean (upTo (1 ≤ ·) 4) = (0 + (1 + (1 + (1 + (1 + 0))))) / ((5 : Nat) : R) := rfl
  rw [five] at low high
  by_cases under : ∀ y ∈ F (upTo (1 ≤ ·) 4), y ≤ 1 / 2
  · refine ⟨(1 ≤ ·), fun y mem => ?_⟩
    have := under y mem
    rw [high]; clear under mem low high five same; grind [abs]
  · refine ⟨(4 ≤ ·), fun y mem => ?_⟩
    rw [same] at mem
    have : ¬ y ≤ 1 / 2 := fun le => under fun z h => Option.mem_unique mem h ▸ le
    rw [low]; clear under mem low high five same; grind [abs]

end AttnProof.Preisach.BitNetworks
